"""The page for a project's settings, with its labels and domains."""

from copy import copy

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.crowd.checks import resting_checks
from annotation_site.views.edits import Edit
from annotation_site.views.projects.forms import DomainFormSet, LabelFormSet, SettingsForm, kept_rows
from annotation_site.views.refusals import refusal_as_message


def settings(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    data = request.POST or None
    # Validation writes into its instance, and the page around the form shows what is saved.
    form = SettingsForm(data, instance=copy(project))
    # A formset that has been sent must not compare its rows with those that were saved since.
    labels = LabelFormSet(data, initial=None if data else project.labels, prefix="labels")
    domains = DomainFormSet(data, initial=None if data else project.domain_keywords, prefix="domains")
    edit = Edit.of(request, project, form, labels=_("Labels"), domain_keywords=_("Domains"))
    if form.is_valid() and labels.is_valid() and domains.is_valid():
        with refusal_as_message(request):
            rows = {"labels": kept_rows(labels), "domain_keywords": kept_rows(domains)}
            edit.save_project(project, form.cleaned_data | rows)
            messages.success(request, _("The settings are saved."))
            return redirect("settings", project.pk)
    elif data:
        messages.error(request, _("Nothing was saved. Check the fields marked below."))
    context = {
        "project": project,
        "form": form,
        "labels": labels,
        "domains": domains,
        "edit": edit,
        "resting": project.quality_checks and resting_checks(project).count(),
    }
    return render(request, "projects/settings.html", context)
