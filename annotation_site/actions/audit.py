"""Record who did what. The actor is kept aside, so that no action has to pass its user on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from annotation_site.models import AuditEntry

Action = AuditEntry.Action
_name_of_actor: ContextVar[Callable[[], str] | None] = ContextVar("name_of_actor", default=None)


def record(project_id: int, action: Action, *, by_rule: bool = False, **details: object) -> None:
    name_of_actor = _name_of_actor.get()
    actor = name_of_actor() if name_of_actor and not by_rule else ""
    AuditEntry.objects.create(project_id=project_id, actor=actor, action=action, details=details)


@contextmanager
def acting_as(name_of_actor: Callable[[], str]) -> Iterator[None]:
    token = _name_of_actor.set(name_of_actor)
    try:
        yield
    finally:
        _name_of_actor.reset(token)
