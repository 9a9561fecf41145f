"""The page on which a manager checks completion codes, reads the ledger, and overrules its verdicts."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation_site.actions.crowd import paying
from annotation_site.models import Project
from annotation_site.models.ledger import VERDICTS
from annotation_site.queries.accounts.access import code_list_by_typed_id, own_project
from annotation_site.queries.crowd import ledger
from annotation_site.queries.crowd.costs import spending
from annotation_site.views.refusals import refusal_as_message
from pssa_core.crowd.verdicts import APPROVE, REJECT

PAGE_SIZE = 100
_VERDICT_OF_BUTTON = {"approve": APPROVE, "reject": REJECT, "undo": ""}
_MOST_CHARACTERS_OF_NAMES = 200


def payment(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    if request.method == "POST":
        with refusal_as_message(request):
            checked = paying.check_codes(project, request.POST.get("codes", ""), request.FILES.get("file"))
            _tell_the_outcome(request, checked)
            return redirect("payment", project.pk)

    code_list = code_list_by_typed_id(project, request.GET.get("list", ""))
    claims = ledger.claims_in(project, code_list)
    counts = dict(claims.order_by().values_list("verdict").annotate(Count("id")))
    unclaimed = ledger.unclaimed_links(project)
    context = {
        "project": project,
        "spending": spending(project),
        "lists": project.code_lists.all(),
        "code_list": code_list,
        "export_query": f"?list={code_list.pk}" if code_list else "",
        "counts": [(title, counts.get(verdict, 0)) for verdict, title in VERDICTS.items()],
        "page": Paginator(claims, PAGE_SIZE).get_page(request.GET.get("page")),
        "unclaimed": unclaimed.select_related("annotator")[:PAGE_SIZE],
        "unclaimed_count": unclaimed.count(),
        "proposals": ledger.same_workers(project)[:PAGE_SIZE],
        "merges": ledger.standing_merges(project),
    }
    return render(request, "projects/payment.html", context)


@require_POST
def overrule(request: HttpRequest, project_id: int, claim_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    claim = get_object_or_404(project.claims, pk=claim_id)
    button = request.POST.get("decision")
    if button in _VERDICT_OF_BUTTON:
        link_name = request.POST.get("link", "").strip() if button == "approve" else ""
        with refusal_as_message(request):
            claim = paying.overrule(claim, _VERDICT_OF_BUTTON[button], link_name)
            message = _("%(who)s: the verdict is now “%(verdict)s”.")
            who = claim.worker or claim.typed
            verdict = claim.get_verdict_display() or _("In no list")
            messages.success(request, message % {"who": who, "verdict": verdict})
    return _back(request, project)


@require_POST
def overrule_link(request: HttpRequest, project_id: int, link_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    link = get_object_or_404(ledger.paid_links(project), pk=link_id)
    verdict = request.POST.get("decision")
    if verdict in (APPROVE, REJECT):
        with refusal_as_message(request):
            paying.overrule_link(link, verdict)
    return _back(request, project)


def _tell_the_outcome(request: HttpRequest, checked: paying.Checked) -> None:
    approved = {claim.pk for _line, claim in checked.rows if claim and claim.verdict == APPROVE}
    approved_before = max(0, len(approved) - checked.newly_approved)
    counts = {"rows": len(checked.rows), "new": checked.newly_approved, "old": approved_before}
    message = _("Rows checked: %(rows)s. Newly approved: %(new)s. Approved before: %(old)s.")
    messages.success(request, message % counts)
    if left_out := checked.corrections.left_out:
        message = _(
            "This list leaves out rows that shared a code with another: %(rows)s. It was taken as a "
            "correction, so they are rejected. "
            "If it was only a part of the list, decide on them before you pay."
        )
        names = ", ".join(claim.name or claim.worker or claim.typed for claim in left_out)
        messages.warning(request, message % {"rows": Truncator(names).chars(_MOST_CHARACTERS_OF_NAMES)})


def _back(request: HttpRequest, project: Project) -> HttpResponse:
    """Go back to the same list and page of the ledger."""
    query = f"?{request.GET.urlencode()}" if request.GET else ""
    return redirect(reverse("payment", args=[project.pk]) + query)
