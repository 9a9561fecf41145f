from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation_site.actions.locking import locked
from annotation_site.actions.loop import advance
from annotation_site.actions.settling import settle
from annotation_site.models import Item


def rule(item: Item, labels: Sequence[str]) -> None:
    """The manager's labels replace the crowd's, whatever answers come later."""
    with locked(item.project_id) as project:
        label_set = project.label_set
        if not label_set.allows(labels):
            raise ValidationError(_("Choose one label, or several that can be chosen together."))
        Item.objects.filter(pk=item.pk).update(
            state=Item.State.RULED,
            labels=label_set.ordered(labels),
            rare=label_set.is_rare(labels),
            disputed=False,
        )
        settle(project, [item.pk])
        advance(project)
