"""The annotator, batch or manager that a token stands for."""

from django.contrib.auth.models import User

from annotation_site.models import (
    Annotator,
    Batch,
    Token,
    sql,
)


def annotator_with(token: str) -> Annotator | None:
    """Return the token's annotator, with its paid link's id and the project's key for disguising items.

    The statement is plain SQL, because it runs for every answer.
    """
    rows = sql.run(
        f"""SELECT {sql.columns(Annotator)}, t.link_id, p.disguise_key FROM annotation_site_annotator
        JOIN annotation_site_project p ON p.id = project_id
        JOIN annotation_site_token t ON t.annotator_id = annotation_site_annotator.id WHERE t.digest = %s""",
        Token.digest_of(token),
    )
    if not rows:
        return None
    row = rows[0]
    annotator = sql.instance(Annotator, row)
    annotator.link_id, annotator.disguise_key = row[-2:]
    return annotator


def batch_with(token: str) -> Batch | None:
    """Return the batch whose shared link for Prolific holds the token."""
    return Batch.objects.filter(shared_digest=Token.digest_of(token)).first()


def manager_with(token: str) -> User | None:
    owner = Token.objects.filter(digest=Token.digest_of(token)).values("manager")
    return User.objects.filter(pk__in=owner, is_active=True).first()
