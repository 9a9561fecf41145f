"""The template tags for those parts of pages that have optional arguments."""

from typing import Any

from django import template
from django.template import Context
from django.urls import reverse

from annotation_site.models import Job

register = template.Library()


@register.inclusion_tag("projects/parts/action.html", takes_context=True)
def action(
    context: Context,
    view: str,
    label: str,
    primary: object = False,
    disabled: object = False,
    confirm: str = "",
) -> dict[str, Any]:
    """Show a button that posts to one of the project's addresses."""
    url = reverse(view, args=[context["project"].pk])
    return {"url": url, "label": label, "primary": primary, "disabled": disabled, "confirm": confirm}


@register.inclusion_tag("projects/parts/tab.html", takes_context=True)
def tab(context: Context, view: str, label: str, below: str = "") -> dict[str, Any]:
    """Show a tab of the project. `below` names the other views under it, with spaces between them."""
    is_current = context["request"].resolver_match.url_name in (view, *below.split())
    return {"url": reverse(view, args=[context["project"].pk]), "label": label, "is_current": is_current}


@register.inclusion_tag("projects/parts/metric.html")
def metric(name: str, estimate: list[float] | None, about: str = "") -> dict[str, Any]:
    return {"name": name, "estimate": estimate, "about": about}


@register.inclusion_tag("projects/parts/formats.html", takes_context=True)
def formats(context: Context, table: str, query: str = "") -> dict[str, Any]:
    return {"project": context["project"], "table": table, "query": query}


@register.inclusion_tag("projects/parts/job.html")
def job_controls(job: Job, download: str = "") -> dict[str, Any]:
    return {"job": job, "download": download}
