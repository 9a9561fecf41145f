"""An encoder's vectors of a project's posts, kept in the database."""

from collections.abc import Sequence

from django.conf import settings
from django.db import transaction

from annotation_site.jobs import lifecycle
from annotation_site.models import Encoding, Job, sql
from pssa_core.bert.vectors import Vectors


class _Store:
    def __init__(self, job: Job, encoder: str) -> None:
        self._job = job
        self._encoder = encoder

    def get(self, digests: Sequence[int]) -> dict[int, bytes]:
        rows = sql.run(
            f"""SELECT digest, vector FROM annotation_site_encoding
            WHERE project_id = %s AND encoder = %s AND digest IN ({",".join(map(str, digests))})""",
            self._job.project_id,
            self._encoder,
        )
        return dict(rows)

    def put(self, vectors: dict[int, bytes]) -> None:
        columns = ["project_id", "encoder", "digest", "vector"]
        rows = [(self._job.project_id, self._encoder, digest, vector) for digest, vector in vectors.items()]
        with transaction.atomic():
            lifecycle.report(self._job)
            sql.insert(Encoding, columns, rows, "ON CONFLICT DO NOTHING")


def site_vectors(job: Job | None, encoder: str = "") -> Vectors:
    """With a job, the vectors are kept for its project."""
    encoder = encoder or settings.ENCODER
    return Vectors(encoder, _Store(job, encoder) if job else None, settings.CACHE_DIR)
