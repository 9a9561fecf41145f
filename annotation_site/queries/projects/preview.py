import hashlib

from annotation_site.models import Project
from annotation_site.queries.pool.posts import pool_size


def fingerprint(project: Project) -> str:
    """Changes when a preview would."""
    settings = (
        project.budget,
        project.seed_words,
        project.evaluation_size,
        project.domains_by,
        project.domain_keywords,
    )
    stages = [(stage.dictionary_id, stage.as_plan()) for stage in project.stages.all()]
    return hashlib.sha256(
        repr([settings, stages, pool_size(project), project.dictionaries.count()]).encode()
    ).hexdigest()
