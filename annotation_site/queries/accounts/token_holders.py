"""The annotator, batch or manager that a token stands for."""

from django.contrib.auth.models import User

from annotation_site.models import (
    Annotator,
    Batch,
    Token,
    sql,
)


def annotator_with(token: str) -> Annotator | None:
    rows = sql.run_prepared(
        f"""SELECT {sql.columns(Annotator)}, t.link_id, p.disguise_key FROM annotation_site_annotator
        JOIN annotation_site_project p ON p.id = project_id
        JOIN annotation_site_token t ON t.annotator_id = annotation_site_annotator.id WHERE t.digest = %s""",
        Token.digest_of(token),
    )
    if not rows:
        return None
    annotator = sql.instance(Annotator, rows[0])
    annotator.link_id, annotator.disguise_key = rows[0][-2:]
    return annotator


def batch_with(token: str) -> Batch | None:
    return Batch.objects.filter(shared_digest=Token.digest_of(token)).first()


def manager_with(token: str) -> User | None:
    owner = Token.objects.filter(digest=Token.digest_of(token)).values("manager")
    return User.objects.filter(pk__in=owner, is_active=True).first()
