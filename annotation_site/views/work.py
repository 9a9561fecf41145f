"""The labelling page. Its address is the annotator's token, so there is no session to expire."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from annotation_site.queries.access import annotator_with
from pssa_core.labels import LabelSet

KEYS = "1234567890QWE"


@login_not_required
@never_cache
def work(request: HttpRequest, token: str) -> HttpResponse:
    annotator = annotator_with(token)
    if annotator is None:
        return render(request, "work/invalid.html", status=404)
    project = annotator.project
    context = {
        "token": token,
        "annotator": annotator,
        "project": project,
        "choices": list(zip(KEYS, choices(project.label_set), strict=False)),
        "combinable": project.label_set.combinable,
    }
    return render(request, "work/label.html", context)


def choices(label_set: LabelSet) -> list[list[str]]:
    """One button for each label. Where just two can be combined, the pair gets one too, after them."""
    buttons = [[name] for name in label_set.names]
    if len(pair := label_set.combinable) == 2:
        buttons.insert(label_set.names.index(pair[1]) + 1, pair)
    return buttons
