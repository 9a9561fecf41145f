"""The issuing and revoking of paid links, and the manager's rehearsal of the job."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation_site.actions import audit
from annotation_site.actions.accounts.tokens import issue_token, new_secret
from annotation_site.actions.crowd import links
from annotation_site.actions.labelling.settling import release
from annotation_site.actions.locking import locked
from annotation_site.actions.projects.loop import advance
from annotation_site.models import Annotator, Batch, Check, Link, Project, Token
from annotation_site.queries.crowd.costs import committed_yen
from annotation_site.queries.crowd.ledger import paid_links
from pssa_core.crowd.codes import new_codes

REHEARSAL_POSTS = 5


def issue_batch(project: Project, **settings: Any) -> tuple[Batch, list[tuple[str, str]]]:
    """Return the new batch, and the name and secret of each of its links.

    A batch for Prolific has one link, which all participants share.
    """
    with locked(project.pk) as project:
        batch = Batch(project=project, quota=project.quota, price=project.price, **settings)
        batch.clean_fields()
        _require_within_cap(project, batch)
        audit.record(project.pk, audit.Action.ISSUED, platform=batch.platform, links=batch.size)
        if batch.platform == Batch.Platform.PROLIFIC:
            _require_completion_url(batch.completion_url)
            secret = new_secret()
            batch.shared_digest = Token.digest_of(secret)
            batch.save()
            return batch, [(batch.platform, secret)]
        batch.completion_url = ""
        batch.save()
        return batch, _create_links(project, batch)


def _create_links(project: Project, batch: Batch) -> list[tuple[str, str]]:
    """Give each link an annotator, a completion code and a token. Return the names and the secrets."""
    secrets = {f"b{batch.pk}n{number}": new_secret() for number in range(1, batch.size + 1)}
    annotators = Annotator.objects.bulk_create(Annotator(project=project, name=name) for name in secrets)
    taken_codes = set(paid_links(project).values_list("code", flat=True))
    codes = new_codes(batch.size, taken_codes)
    new_links = Link.objects.bulk_create(
        Link(batch=batch, annotator=annotator, name=annotator.name, code=code, quota=batch.quota)
        for annotator, code in zip(annotators, codes, strict=True)
    )
    Token.objects.bulk_create(
        Token(digest=Token.digest_of(secrets[link.name]), annotator=link.annotator, link=link)
        for link in new_links
    )
    return list(secrets.items())


def revoke_unused(batch: Batch) -> None:
    """Revoke the batch's links that nobody has opened. Those who have begun can finish."""
    with locked(batch.project_id) as project:
        Batch.objects.filter(pk=batch.pk).update(revoked=True)
        revoke_links(project, batch.links.filter(opened_at=None))


def revoke_links(project: Project, to_revoke: QuerySet[Link]) -> None:
    with locked(project.pk) as project:
        holders = list(project.annotators.filter(links__in=to_revoke).distinct())
        Token.objects.filter(link__in=to_revoke).delete()
        revoked = to_revoke.update(revoked=True)
        audit.record(project.pk, audit.Action.REVOKED, links=revoked)
        # There can be thousands of these, so they are updated together.
        never_seen = [holder.pk for holder in holders if not holder.seen_at]
        project.annotators.filter(pk__in=never_seen).update(spent=True)
        for holder in holders:
            if holder.seen_at:
                links.update_spent(holder)
                release(project, holder.assignments.all())
        advance(project)


def rehearse(project: Project) -> str:
    """Return a secret with which the manager goes through the job as a worker would. Nothing counts."""
    with locked(project.pk):
        project.annotators.filter(rehearsal=True).delete()
        project.checks.filter(kind=Check.Kind.SAMPLE).delete()
        upload = project.uploads.filter(complete=True, kept__gt=0).first()
        posts = list(upload.posts.order_by("id")[:REHEARSAL_POSTS]) if upload else []
        if not posts:
            raise ValidationError(_("There are no posts to draw from. Upload posts first."))
        Check.objects.bulk_create(
            Check(project=project, kind=Check.Kind.SAMPLE, text=post.text, labels=[], post=post)
            for post in posts
        )
        annotator = Annotator.objects.create(project=project, name="rehearsal", rehearsal=True)
        link = Link.objects.create(annotator=annotator, code="SAMPLE", quota=len(posts))
        return issue_token(annotator=annotator, link=link)


def _require_completion_url(url: str) -> None:
    if not url:
        raise ValidationError({"completion_url": _("Give the completion URL of your study on Prolific.")})
    if not url.lower().startswith("https://"):
        message = _(
            "The completion URL must start with https://, since it holds your study's completion code. "
            "Copy it whole from Prolific."
        )
        raise ValidationError({"completion_url": message})


def _require_within_cap(project: Project, batch: Batch) -> None:
    committed = committed_yen(project)
    if project.cap is not None and committed + batch.size * batch.price > project.cap:
        message = _(
            "That would pass the cap of ¥%(cap)s, which has room for %(room)s more links. "
            "Raise the cap, or revoke unused links."
        )
        yen_left = max(0, project.cap - committed)
        affordable_links = yen_left // max(1, batch.price)
        raise ValidationError(message % {"cap": f"{project.cap:,}", "room": affordable_links})
