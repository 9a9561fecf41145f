"""Use a project's trained model."""

from collections.abc import Sequence
from functools import lru_cache, partial

from django.core.files.storage import default_storage

from annotation_site.actions.refusals import as_refusal
from annotation_site.actions.results.job_requests import require_ready
from annotation_site.analyzer import site_analyzer
from annotation_site.models import Job, TrainedModel
from annotation_site.queries.results.opinions import model_of
from annotation_site.storage.vectors import site_vectors
from pssa_core.errors import InputError, gettext_noop
from pssa_core.learning.model import Model, Prediction, load_model


def model_for(job: Job) -> Model:
    trained = model_of(job)
    if trained is None:
        raise InputError(gettext_noop("The model has been deleted."))
    keeps_vectors = job.kind == Job.Kind.APPLY  # Only the pool's are worth keeping.
    return _open(trained.job.output.name, job if keeps_vectors else None)


def score_texts(trained: TrainedModel, texts: Sequence[str]) -> list[Prediction]:
    require_ready(trained)
    with as_refusal():
        return list(_load(trained.job.output.name).predict(texts))


@lru_cache(maxsize=2)
def _load(name: str) -> Model:
    return _open(name, None)


def _open(name: str, job: Job | None) -> Model:
    with default_storage.open(name) as file:
        return load_model(file, site_analyzer(), partial(site_vectors, job))
