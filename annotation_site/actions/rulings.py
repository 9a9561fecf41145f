from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation_site.actions import audit, checks
from annotation_site.actions.locking import locked
from annotation_site.actions.loop import advance
from annotation_site.actions.refusals import chosen_labels
from annotation_site.actions.settling import settle
from annotation_site.models import Check, Item, Project


def rule(
    item: Item, labels: Sequence[str], *, exclude: bool = False, example: bool = False, first: bool = False
) -> None:
    """These labels replace the crowd's, whatever answers come later. `exclude` leaves it with none.

    With `first`, the caller has seen no ruling on the item, so a different one is not replaced.
    """
    with locked(item.project_id) as project:
        chosen = [] if exclude else chosen_labels(project, labels)
        item.refresh_from_db(fields=["state", "excluded", "labels"])
        if first and (item.state == Item.State.RULED or item.excluded) and item.labels != chosen:
            message = _(
                "This post was ruled on elsewhere meanwhile: %(ruling)s. Choose again to replace that."
            )
            raise ValidationError(message % {"ruling": " + ".join(item.labels) or _("Leave it out")})
        Item.objects.filter(pk=item.pk).update(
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
        _set_example(project, item.post.text, chosen, add=example)
        audit.record(project.pk, audit.Action.RULED, post=item.post.source_id, labels=chosen, example=example)
        advance(project)


def _set_example(project: Project, text: str, labels: list[str], *, add: bool) -> None:
    """An earlier ruling's example goes from the labels that no longer apply."""
    line = " ".join(text.split())
    for label in project.labels:
        lines = label["examples"].splitlines()
        if label["name"] not in labels and line in lines:
            label["examples"] = "\n".join(each for each in lines if each != line)
        elif label["name"] in labels and add and line not in lines:
            label["examples"] = "\n".join([*lines, line])
    project.save(update_fields=["labels"])
