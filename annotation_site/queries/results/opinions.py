"""The opinions in the pool. People's labels and rulings stand, and the applied model speaks for the rest."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Sum, Value
from django.db.models.functions import TruncDate
from django.db.models.lookups import Exact

from annotation_site.models import Finding, Job, Project, TrainedModel
from annotation_site.models.learning import Source
from annotation_site.queries.batches import in_batches
from annotation_site.queries.jobs import jobs_of
from annotation_site.queries.pool.posts import seeded_posts
from annotation_site.queries.pool.search import containing, domain_of
from annotation_site.queries.results.exports import Table, local_iso_time
from annotation_site.queries.results.peoples_labels import PEOPLES_SCORE, decided_items

_NO_LABELS = ",,"  # A finding has a comma before and after its labels.
_SCORE_DIGITS = 4


class Opinion(NamedTuple):
    id: str
    text: str
    labels: list[str]
    score: float
    domain: str
    created_at: str | None
    source: str
    disputed: bool

    @property
    def day(self) -> date | None:
        return date.fromisoformat(self.created_at[:10]) if self.created_at else None


@dataclass(frozen=True)
class _Part:
    """A part holds one table's opinions. Its rows have `labels`, `score`, `day`, `source` and `disputed`."""

    rows: QuerySet[Any]
    path: str  # from a row to its post

    def where(self, *conditions: Q, **lookups: object) -> "_Part":
        return replace(self, rows=self.rows.filter(*conditions, **lookups))

    def with_any_of(self, labels: list[str]) -> "_Part":
        if self.rows.model is Finding:
            conditions = [Q(labels__contains=f",{label},") for label in labels]
        else:  # SQLite cannot look inside a JSON list, and the different answers are few.
            answers = self.rows.order_by().values_list("labels", flat=True).distinct()
            conditions = [Q(labels=answer) for answer in answers if set(answer) & set(labels)]
        if not conditions:
            return self.where(pk__in=[])
        return self.where(Q(*conditions, _connector=Q.OR))


class Opinions:
    """People's opinions come first, and then the model's, the surest first. Django can paginate them."""

    def __init__(self, project: Project, parts: list[_Part]) -> None:
        """The model's part is the last, unless there are no parts at all."""
        self._project = project
        self._parts = parts

    @classmethod
    def of(cls, project: Project) -> "Opinions":
        """Return all of the project's opinions. There are none until a model has been applied."""
        job = applied_job(project)
        if job is None:
            return cls(project, [])
        return cls(project, [_of_people(project), _imported(project), _of_the_model(job)])

    def matching(self, search: dict[str, Any]) -> "Opinions":
        """Return the opinions that meet the cleaned values of a `Search`."""
        return Opinions(self._project, [self._narrowed(part, search) for part in self._parts])

    def __len__(self) -> int:
        return sum(self._sizes)

    def __getitem__(self, wanted: slice) -> list[Opinion]:
        rows: list[tuple[Any, ...]] = []
        offset = 0  # of the part's first row among all
        for part, size in zip(self._parts, self._sizes, strict=True):
            start = max(0, wanted.start - offset)
            stop = min(size, wanted.stop - offset)
            if start < stop:
                rows += part.rows.values_list(*self._fields(part))[start:stop]
            offset += size
        return [_opinion(row) for row in rows]

    @property
    def by_the_model(self) -> int:
        return self._sizes[-1] if self._parts else 0

    def without_label(self) -> int:
        """Count the opinions that have no label, since some models only tell opinions from the rest."""
        if not self._parts:
            return 0
        return self._parts[-1].rows.filter(labels=_NO_LABELS).count()

    def by_day(self) -> Counter[date | None]:
        counts: Counter[date | None] = Counter()
        for part in self._parts:
            for day, count in part.rows.order_by().values_list("day").annotate(Count("pk")):
                counts[day] += count
        return counts

    def domains(self) -> list[str]:
        names: set[str] = set()
        for part in self._parts:
            names.update(part.rows.order_by().values_list(self._domain(part), flat=True).distinct())
        return sorted(names - {""})

    def table(self) -> Table:
        return Table(list(Opinion._fields), self._batches())

    @cached_property
    def _sizes(self) -> list[int]:
        return [part.rows.count() for part in self._parts]

    def _narrowed(self, part: _Part, search: dict[str, Any]) -> _Part:
        if search["label"]:
            part = part.with_any_of([search["label"]])
        if search["domain"]:
            part = part.where(Q(Exact(self._domain(part), search["domain"])))
        if search["since"]:
            part = part.where(day__gte=search["since"])
        if search["until"]:
            part = part.where(day__lte=search["until"])
        if search["score"]:
            part = part.where(score__gte=search["score"])
        return part.where(containing(search["q"], part.path))

    def _batches(self) -> Iterator[list[tuple[Any, ...]]]:
        for part in self._parts:
            for batch in in_batches(part.rows, *self._fields(part)):
                yield [_opinion(row[1:]) for row in batch]

    def _domain(self, part: _Part) -> F | Case:
        return domain_of(self._project, part.path)

    def _fields(self, part: _Part) -> tuple[Any, ...]:
        """Return what to select for each field of an `Opinion`."""
        return (
            f"{part.path}source_id",
            f"{part.path}text",
            "labels",
            "score",
            self._domain(part),
            f"{part.path}created_at",
            "source",
            "disputed",
        )


def applied_job(project: Project) -> Job | None:
    """Return the latest job that has applied a model to the pool."""
    return jobs_of(project, Job.Kind.APPLY).filter(state=Job.State.DONE).first()


def model_of(job: Job) -> TrainedModel | None:
    """Return the model that the job uses, or None once that has been deleted."""
    return TrainedModel.objects.filter(pk=job.parameters["model"]).first()


def unread_posts(project: Project) -> int:
    """Return the number of posts that the applied model has not read."""
    return project.uploads.filter(scored=False).aggregate(posts=Sum("kept"))["posts"] or 0


def _of_people(project: Project) -> _Part:
    items = decided_items(project).filter(rare=True).order_by("id")
    rows = items.annotate(score=Value(PEOPLES_SCORE), day=TruncDate("post__created_at"))
    return _Part(rows, path="post__")


def _imported(project: Project) -> _Part:
    seeds = project.seed_examples.filter(digest=OuterRef("digest"))
    is_decided = Exists(decided_items(project).filter(post=OuterRef("pk")))
    posts = seeded_posts(project).filter(~is_decided)
    rows = posts.order_by("id").annotate(
        labels=Subquery(seeds.values("labels")),
        score=Value(PEOPLES_SCORE),
        day=TruncDate("created_at"),
        source=Value(Source.IMPORTED),
        disputed=Value(False),
    )
    return _Part(rows, path="").with_any_of(project.label_set.rare)


def _of_the_model(job: Job) -> _Part:
    is_decided = Exists(decided_items(job.project).filter(post=OuterRef("post")))
    findings = job.findings.filter(~is_decided).exclude(post__in=seeded_posts(job.project))
    rows = findings.order_by("-score", "id").annotate(source=Value(Source.MODEL), disputed=Value(False))
    return _Part(rows, path="post__")


def _opinion(row: tuple[Any, ...]) -> Opinion:
    post_id, text, labels, score, domain, posted_at, source, disputed = row
    if isinstance(labels, str):  # A finding's labels are one text.
        labels = [name for name in labels.split(",") if name]
    created_at = local_iso_time(posted_at)
    return Opinion(post_id, text, labels, round(score, _SCORE_DIGITS), domain, created_at, source, disputed)
