"""The data card, which tells the users of a published data set how it was drawn and labelled."""

from importlib.metadata import version

from django.db.models import Count, F
from django.template.loader import render_to_string
from django.utils import timezone, translation

from annotation_site.models import Item, Project
from annotation_site.queries.crowd.agreement import FirstAnswers
from annotation_site.queries.crowd.annotators import listed_annotators
from annotation_site.queries.labelling.queue import with_counted_answers
from annotation_site.queries.pool.posts import pool_size
from annotation_site.queries.projects.outlook import outlook
from annotation_site.queries.projects.progress import progress


def data_card(project: Project, **about_the_files: object) -> str:
    """Return the card in Markdown. The guideline's examples are left out, since they can be real posts."""
    current = progress(project, timezone.now())
    alphas = FirstAnswers(project).alphas()
    finished = project.items.exclude(state=Item.State.OPEN)
    settled = with_counted_answers(finished.filter(state=Item.State.SETTLED))
    context = {
        "project": project,
        "progress": current,
        "label_shares": list(current.labels.items()),
        "outlook": outlook(project, current),
        "alphas": alphas,
        "label_alphas": list(zip(project.label_set.names, alphas.labels, strict=True)),
        "annotators": listed_annotators(project).filter(answer_count__gt=0, discarded=False).count(),
        "votes": finished.order_by("votes").values_list("votes").annotate(Count("id")),
        "short": settled.filter(counted_answers__lt=F("votes")).count(),
        "ruled": finished.filter(state=Item.State.RULED).count(),
        "pool": pool_size(project),
        "version": version("pssa"),
        **about_the_files,
    }
    with translation.override("en"):
        return render_to_string("reports/data_card.md", context)
