"""The template filters that word numbers and names for the reader."""

import math
import re

from django import template
from django.utils.translation import gettext as _

from annotation_site.models.learning import Source
from annotation_site.models.pool import DROP_REASONS
from annotation_site.models.project import FILTERS
from pssa_core.sampling import Stratum
from pssa_core.text import DropReason

register = template.Library()

_MOST_SHOWN_AS_MINUTES = 90
_ASCII_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_HARMLESS_IN_MARKDOWN = ",.'\"/?%"


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


@register.filter
def decimal(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float | int) else "–"


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    minutes = seconds / 60
    if minutes < _MOST_SHOWN_AS_MINUTES:
        return _("%(minutes)s min") % {"minutes": math.ceil(minutes)}
    hours = seconds / 3600
    return _("%(hours)s h") % {"hours": f"{hours:,.1f}"}


@register.filter
def stratum_name(stratum: Stratum) -> str:
    return {Stratum.HIT: _("Hits"), Stratum.MISS: _("Misses"), Stratum.UNSURE: _("Borderline")}[stratum]


@register.filter
def filter_name(name: str) -> str:
    """Return the title of a prefilter, or of the stage with that number."""
    if name.isdigit():
        return _("Stage %(number)s") % {"number": name}
    return str(FILTERS.get(name, _("Seed words")))


@register.filter
def domain_name(domain: str) -> str:
    return domain or _("(no domain)")


@register.filter
def source_name(source: str) -> str:
    return str(Source(source).label)


@register.filter
def drop_reason_name(reason: DropReason) -> str:
    return str(DROP_REASONS[reason])


@register.filter
def markdown(text: object) -> str:
    """Return the text on one line, with nothing in it that Markdown or HTML would act on."""
    one_line = " ".join(str(text).split())
    return _ASCII_PUNCTUATION.sub(_escaped, one_line)


@register.filter
def lookup(mapping: dict[str, object], key: str) -> object:
    return mapping.get(key)


def _escaped(match: re.Match[str]) -> str:
    character = match[0]
    return character if character in _HARMLESS_IN_MARKDOWN else "\\" + character
