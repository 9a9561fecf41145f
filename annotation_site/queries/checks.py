"""A project's practice and check items."""

from django.db.models import Count, Q, QuerySet

from annotation_site.models import Check, Item, Project


def live_checks(project: Project, kind: Check.Kind) -> QuerySet[Check]:
    return project.checks.filter(kind=kind, state=Check.State.LIVE)


def resting_checks(project: Project) -> QuerySet[Check]:
    return project.checks.filter(state=Check.State.RESTING)


def kept_checks(project: Project) -> QuerySet[Check]:
    """Those that are live or resting."""
    return project.checks.exclude(state=Check.State.RETIRED).exclude(kind=Check.Kind.SAMPLE)


def checks_with_results(project: Project) -> QuerySet[Check]:
    """The live ones, each with its number of `answers`, and of those that were `right`."""
    right = Count("id", filter=Q(assignments__correct=True))
    live = kept_checks(project).filter(state=Check.State.LIVE)
    return live.annotate(answers=Count("assignments__correct"), right=right).order_by("id")


def promotable(project: Project) -> QuerySet[Item]:
    """Posts on which several people all agreed, or that were ruled on."""
    sure = Q(state=Item.State.RULED) | Q(state=Item.State.SETTLED, disputed=False, flagged=False, votes__gt=1)
    copied = project.checks.filter(kind=Check.Kind.CHECK).exclude(post=None).values("post")
    return project.items.filter(sure).exclude(post__in=copied).select_related("post").order_by("-id")
