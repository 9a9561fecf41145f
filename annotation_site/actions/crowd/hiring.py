"""Issue and revoke the links that go to a crowd platform."""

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
    """Returns each link's name and secret. Prolific's batch has one, which all participants share."""
    with locked(project.pk) as project:
        batch = Batch(project=project, quota=project.quota, price=project.price, **settings)
        batch.clean_fields()
        _require_within_cap(project, batch)
        audit.record(project.pk, audit.Action.ISSUED, platform=batch.platform, links=batch.size)
        if batch.platform == Batch.Platform.PROLIFIC:
            _require_completion_url(batch.completion_url)
            batch.shared_digest = Token.digest_of(secret := new_secret())
            batch.save()
            return batch, [(batch.platform, secret)]
        batch.completion_url = ""
        batch.save()
        issued = [(f"b{batch.pk}n{number}", new_secret()) for number in range(1, batch.size + 1)]
        people = Annotator.objects.bulk_create(
            Annotator(project=project, name=name) for name, _secret in issued
        )
        codes = new_codes(batch.size, set(paid_links(project).values_list("code", flat=True)))
        made = Link.objects.bulk_create(
            Link(batch=batch, annotator=person, name=person.name, code=code, quota=batch.quota)
            for person, code in zip(people, codes, strict=True)
        )
        Token.objects.bulk_create(
            Token(digest=Token.digest_of(secret), annotator=link.annotator, link=link)
            for link, (_name, secret) in zip(made, issued, strict=True)
        )
        return batch, issued


def revoke_unused(batch: Batch) -> None:
    """Those who have begun can finish."""
    with locked(batch.project_id) as project:
        Batch.objects.filter(pk=batch.pk).update(revoked=True)
        revoke_links(project, batch.links.filter(opened_at=None))


def revoke_links(project: Project, chosen: QuerySet[Link]) -> None:
    with locked(project.pk) as project:
        holders = list(project.annotators.filter(links__in=chosen).distinct())
        Token.objects.filter(link__in=chosen).delete()
        audit.record(project.pk, audit.Action.REVOKED, links=chosen.update(revoked=True))
        project.annotators.filter(pk__in=[each.pk for each in holders if not each.seen_at]).update(spent=True)
        for annotator in (each for each in holders if each.seen_at):
            links.update_spent(annotator)
            release(project, annotator.assignments.all())
        advance(project)


def rehearse(project: Project) -> str:
    """A secret for the manager to go through the job as a worker would. Nothing in it counts."""
    with locked(project.pk):
        project.annotators.filter(rehearsal=True).delete()
        project.checks.filter(kind=Check.Kind.SAMPLE).delete()
        uploads = project.uploads.filter(complete=True, kept__gt=0)[:1]
        posts = [post for upload in uploads for post in upload.posts.order_by("id")[:REHEARSAL_POSTS]]
        if not posts:
            raise ValidationError(_("There are no posts to draw from. Upload posts first."))
        Check.objects.bulk_create(
            Check(project=project, kind=Check.Kind.SAMPLE, text=post.text, labels=[], post=post)
            for post in posts
        )
        annotator = Annotator.objects.create(project=project, name="rehearsal", rehearsal=True)
        return issue_token(
            annotator=annotator,
            link=Link.objects.create(annotator=annotator, code="SAMPLE", quota=len(posts)),
        )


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
        room = max(0, project.cap - committed) // max(1, batch.price)
        raise ValidationError(message % {"cap": f"{project.cap:,}", "room": room})
