"""A manager's or reviewer's ruling on an item, and undoing it."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db.models import Max
from django.utils.translation import gettext as _

from annotation_site.actions import audit
from annotation_site.actions.crowd import checks
from annotation_site.actions.labelling.settling import settle
from annotation_site.actions.locking import locked
from annotation_site.actions.projects.loop import advance
from annotation_site.actions.refusals import validated_labels
from annotation_site.models import Check, Item, Project
from annotation_site.queries.labelling.review import example_line, ruled_items


def rule(
    item: Item,
    labels: Sequence[str],
    *,
    exclude: bool = False,
    example: bool | None = None,
    first: bool = False,
) -> None:
    """These labels replace the crowd's, whatever answers come later. `exclude` leaves it with none.

    `example` adds the post to the guideline's examples or takes it out, and None leaves it as it is.
    With `first`, the caller has seen no ruling on the item, so a different one is not replaced.
    """
    with locked(item.project_id) as project:
        chosen = [] if exclude else validated_labels(project, labels)
        item.refresh_from_db(fields=["state", "excluded", "labels"])
        if first and (item.state == Item.State.RULED or item.excluded) and item.labels != chosen:
            message = _(
                "This post was ruled on elsewhere meanwhile: %(ruling)s. Choose again to replace that."
            )
            raise ValidationError(message % {"ruling": " + ".join(item.labels) or _("Leave it out")})
        last = project.items.aggregate(last=Max("ruling_number", default=0))["last"]
        Item.objects.filter(pk=item.pk).update(
            ruling_number=last + 1,
            state=Item.State.SET_ASIDE if exclude else Item.State.RULED,
            labels=chosen,
            rare=None if exclude else project.label_set.is_rare(chosen),
            excluded=exclude,
            disputed=False,
            confidence=None,
        )
        settle(project, [item.pk])
        copies = project.checks.filter(post=item.post_id, kind=Check.Kind.CHECK)
        checks.retire(project, [check.pk for check in copies if check.labels != chosen])
        _set_example(project, item.post.text, chosen, wanted=example)
        details = {"post": item.post.source_id, "labels": chosen, "example": bool(example and chosen)}
        audit.record(project.pk, audit.Action.RULED, by_rule=False, **details)
        advance(project)


def undo(item: Item) -> None:
    """The crowd's answers decide the post again, and it leaves the guideline's examples."""
    with locked(item.project_id) as project:
        ruled = ruled_items(project).filter(pk=item.pk)
        if not ruled.exists():
            return
        Item.objects.filter(pk=item.pk).update(
            state=Item.State.SET_ASIDE, labels=[], rare=None, excluded=False, ruling_number=None
        )
        settle(project, [item.pk])
        _set_example(project, item.post.text, [], wanted=False)
        audit.record(project.pk, audit.Action.RULING_UNDONE, post=item.post.source_id)
        advance(project)


def _set_example(project: Project, text: str, labels: list[str], *, wanted: bool | None) -> None:
    """An earlier ruling's example goes from the labels that no longer apply."""
    line = example_line(text)
    for label in project.labels:
        lines = label["examples"].splitlines()
        if line in lines and (label["name"] not in labels or wanted is False):
            label["examples"] = "\n".join(each for each in lines if each != line)
        elif line not in lines and label["name"] in labels and wanted:
            label["examples"] = "\n".join([*lines, line])
    project.save(update_fields=["labels"])
