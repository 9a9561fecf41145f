"""The opinions in the pool. People's labels and rulings stand, and the applied model speaks for the rest."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery, Sum, Value
from django.db.models.functions import TruncDate
from django.db.models.lookups import Exact
from django.utils.timezone import localtime

from annotation_site.models import Finding, Job, Project, TrainedModel
from annotation_site.models.learning import Source
from annotation_site.queries.batches import in_batches
from annotation_site.queries.jobs import jobs_of
from annotation_site.queries.pool.posts import seeded_posts
from annotation_site.queries.pool.search import containing, domain_of
from annotation_site.queries.results.exports import Table
from annotation_site.queries.results.peoples_labels import PEOPLES_SCORE, decided_items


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
    """The opinions from one table. Its rows have `labels`, `score`, `day`, `source` and `disputed`."""

    rows: QuerySet[Any]
    path: str  # from a row to its post

    def where(self, *conditions: Q, **more: object) -> "_Part":
        return replace(self, rows=self.rows.filter(*conditions, **more))

    def with_any_of(self, labels: list[str]) -> "_Part":
        conditions: list[tuple[str, object]]
        if self.rows.model is Finding:
            conditions = [("labels__contains", f",{label},") for label in labels]
        else:  # SQLite cannot look inside a JSON list, and the different answers are few.
            answers = self.rows.order_by().values_list("labels", flat=True).distinct()
            conditions = [("labels", answer) for answer in answers if set(answer) & set(labels)]
        return self.where(Q(*conditions, _connector=Q.OR) if conditions else Q(pk__in=[]))


class Opinions:
    """A sequence for Django's paginator: people's opinions, and then the model's with the surest first."""

    def __init__(self, project: Project, parts: list[_Part]) -> None:
        self._project, self._parts = project, parts

    @classmethod
    def of(cls, project: Project) -> "Opinions":
        """There are none until a model has been applied."""
        job = applied_job(project)
        return cls(project, [_of_people(project), _imported(project), _of_the_model(job)] if job else [])

    def matching(self, given: dict[str, Any]) -> "Opinions":
        """`given` are the cleaned values of a `Search`."""
        limits = {"day__gte": given["since"], "day__lte": given["until"], "score__gte": given["score"]}
        parts = []
        for part in self._parts:
            part = part.with_any_of([given["label"]]) if given["label"] else part
            if given["domain"]:
                part = part.where(Q(Exact(domain_of(self._project, part.path), given["domain"])))
            words = containing(given["q"], part.path)
            parts.append(part.where(words, **{name: limit for name, limit in limits.items() if limit}))
        return Opinions(self._project, parts)

    def __len__(self) -> int:
        return sum(self._sizes)

    def __getitem__(self, wanted: slice) -> list[Opinion]:
        found, start = [], 0
        for part, size in zip(self._parts, self._sizes, strict=True):
            first, last = max(0, wanted.start - start), min(size, wanted.stop - start)
            if first < last:
                found += part.rows.values_list(*self._fields(part))[first:last]
            start += size
        return list(map(_opinion, found))

    @property
    def by_the_model(self) -> int:
        return sum(self._sizes[-1:])

    def without_label(self) -> int:
        """Some models tell only opinions from the rest, and give no label."""
        return sum(part.where(labels=",,").rows.count() for part in self._parts[-1:])

    def by_day(self) -> Counter[date | None]:
        days = (part.rows.order_by().values_list("day").annotate(Count("pk")) for part in self._parts)
        return sum((Counter(dict(each)) for each in days), Counter())

    def domains(self) -> list[str]:
        names = (
            part.rows.order_by().values_list(domain_of(self._project, part.path), flat=True).distinct()
            for part in self._parts
        )
        return sorted(set(chain(*names)) - {""})

    def table(self) -> Table:
        def batches() -> Iterator[list[tuple[Any, ...]]]:
            for part in self._parts:
                for batch in in_batches(part.rows, *self._fields(part)):
                    yield [_opinion(row[1:]) for row in batch]

        return Table(list(Opinion._fields), batches())

    @cached_property
    def _sizes(self) -> list[int]:
        return [part.rows.count() for part in self._parts]

    def _fields(self, part: _Part) -> tuple[Any, ...]:
        post_id, text, posted = (part.path + name for name in ("source_id", "text", "created_at"))
        return (
            post_id,
            text,
            "labels",
            "score",
            domain_of(self._project, part.path),
            posted,
            "source",
            "disputed",
        )


def applied_job(project: Project) -> Job | None:
    return jobs_of(project, Job.Kind.APPLY).filter(state=Job.State.DONE).first()


def model_of(job: Job) -> TrainedModel | None:
    """None once it has been deleted."""
    return TrainedModel.objects.filter(pk=job.parameters["model"]).first()


def unread_posts(project: Project) -> int:
    """The posts that the applied model has not read."""
    return project.uploads.filter(scored=False).aggregate(posts=Sum("kept"))["posts"] or 0


def _of_people(project: Project) -> _Part:
    items = decided_items(project).filter(rare=True).order_by("id")
    return _Part(items.annotate(score=Value(PEOPLES_SCORE), day=TruncDate("post__created_at")), "post__")


def _imported(project: Project) -> _Part:
    seeds = project.seed_examples.filter(digest=OuterRef("digest"))
    posts = seeded_posts(project).filter(~Exists(decided_items(project).filter(post=OuterRef("pk"))))
    rows = posts.order_by("id").annotate(
        labels=Subquery(seeds.values("labels")),
        score=Value(PEOPLES_SCORE),
        day=TruncDate("created_at"),
        source=Value(Source.IMPORTED),
        disputed=Value(False),
    )
    return _Part(rows, "").with_any_of(project.label_set.rare)


def _of_the_model(job: Job) -> _Part:
    project = job.project
    findings = job.findings.filter(~Exists(decided_items(project).filter(post=OuterRef("post"))))
    rows = findings.exclude(post__in=seeded_posts(project)).order_by("-score", "id")
    return _Part(rows.annotate(source=Value(Source.MODEL), disputed=Value(False)), "post__")


def _opinion(row: tuple[Any, ...]) -> Opinion:
    post_id, text, labels, score, domain, posted, source, disputed = row
    names = labels if isinstance(labels, list) else [name for name in labels.split(",") if name]
    created_at = posted and localtime(posted).isoformat()
    return Opinion(post_id, text, names, round(score, 4), domain, created_at, source, disputed)
