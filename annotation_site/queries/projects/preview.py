"""How to tell that a stored preview is out of date."""

import hashlib

from annotation_site.models import Project
from annotation_site.queries.pool.posts import pool_size


def fingerprint(project: Project) -> str:
    """Return a digest that changes when the project's preview would."""
    settings = (
        project.budget,
        project.seed_words,
        project.evaluation_size,
        project.domains_by,
        project.domain_keywords,
    )
    stages = [(stage.dictionary_id, stage.as_plan()) for stage in project.stages.all()]
    inputs = [settings, stages, pool_size(project), project.dictionaries.count()]
    return hashlib.sha256(repr(inputs).encode()).hexdigest()
