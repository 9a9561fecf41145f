"""Enter every list that was checked in the ledger. Whoever was approved stays approved."""

from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import F, OuterRef, Subquery


def fill(apps: Any, schema_editor: Any) -> None:
    claim, link, assignment = (
        apps.get_model("annotation_site", name) for name in ("Claim", "Link", "Assignment")
    )
    for project in apps.get_model("annotation_site", "Project").objects.all():
        links = {each.name: each for each in link.objects.filter(batch__project=project)}
        claim.objects.bulk_create(_claims_of(project, links, claim), batch_size=500)
    assignment.objects.filter(check_item__kind="check", state="skipped").update(correct=None)
    open_links = link.objects.filter(annotator=OuterRef("annotator"), closed_at=None, revoked=False)
    assignment.objects.filter(state="held").update(link=Subquery(open_links.order_by("-id").values("id")[:1]))
    link.objects.update(seen_at=F("opened_at"))


def _claims_of(project: Any, links: dict[str, Any], model: Any) -> list[Any]:
    by_code: dict[str, list[Any]] = defaultdict(list)
    for checked in project.reconciliations.order_by("id"):
        code_list = project.code_lists.create(name=checked.name)
        project.code_lists.filter(pk=code_list.pk).update(created_at=checked.created_at)
        for row in checked.rows:
            link = links.get(row["link"])
            known = by_code[link.name if link else f"typed {row['code']}"]
            claim = next((each for each in known if _repeats(row, each, str(code_list.pk))), None)
            if claim is None:
                claim = model(
                    project=project, link=link, code_link=row["link"] or "", typed=row["code"], lines={}
                )
                known.append(claim)
            claim.worker = claim.worker or row["worker"]
            claim.task = claim.task or row["task"]
            claim.lines[str(code_list.pk)] = row["line"]
            _set_verdict(claim, row, known, checked.created_at)
    return [claim for known in by_code.values() for claim in known]


def _repeats(row: dict[str, Any], claim: Any, list_id: str) -> bool:
    pairs = [(row["worker"], claim.worker), (row["task"], claim.task)]
    return list_id not in claim.lines and all(new == old or not new or not old for new, old in pairs)


def _set_verdict(claim: Any, row: dict[str, Any], rivals: list[Any], at: Any) -> None:
    """A row that lost only by coming second now waits for the manager."""
    if claim.verdict == "approve":
        return
    is_taken = any(each.verdict == "approve" for each in rivals)
    if is_taken or row["reason"] in ("reused_code", "claimed_before"):
        claim.verdict, claim.reason = "check", "claimed_before" if is_taken else "contested"
    else:
        claim.verdict, claim.reason = row["verdict"], row["reason"]
    claim.approved_at = at if claim.verdict == "approve" else None


class Migration(migrations.Migration):
    dependencies = [("annotation_site", "0010_ledger")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
