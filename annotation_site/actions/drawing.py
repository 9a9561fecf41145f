"""The job that prefilters the pool and draws the next block."""

import sys
from array import array
from dataclasses import asdict

import numpy as np
from django.conf import settings

from annotation_site.actions import jobs
from annotation_site.actions.locking import locked
from annotation_site.actions.loop import finish_project
from annotation_site.models import Block, Item, Job, Project, Stage
from annotation_site.models.sql import BATCH_SIZE
from annotation_site.queries.plan import undrawn_stages
from annotation_site.queries.pool import posts_left, undrawn_posts
from pssa_core import prefilters
from pssa_core.domains import KeywordDomains
from pssa_core.morphology import Analyzer
from pssa_core.prefilters.dictionary import DictionaryFilter
from pssa_core.readers.dictionary import builtin_dictionary
from pssa_core.sampling import Draw, draw_block
from pssa_core.stopping import Decision


def run_draw(job: Job) -> None:
    project = job.project
    stage = undrawn_stages(project).first()
    total = posts_left(project)
    if stage is None or not total:
        with locked(project.pk) as project:
            jobs.finish(job, {"block": None})
            finish_project(project, Decision.POOL_EMPTY if stage else Decision.STAGES_USED_UP)
        return

    number = project.blocks.count() + 1
    seed = int(np.random.SeedSequence([project.seed, number]).generate_state(1)[0])
    post_ids, hits, domains = _scan(job, stage, total)
    draw = draw_block(hits, domains, stage.as_plan(), np.random.default_rng(seed))
    with locked(project.pk) as project:
        jobs.finish(job, {"block": number})
        block = Block.objects.create(
            project=project, stage=stage, number=number, seed=seed, size=len(draw.picks), strata=_strata(draw)
        )
        shared = {"votes": project.votes, "missing": project.votes, "room": project.votes}
        items = (
            Item(
                project_id=project.pk,
                block_id=block.pk,
                post_id=post_ids[pick.position],
                stratum=pick.stratum,
                domain=pick.domain,
                probability=pick.probability,
                **shared,
            )
            for pick in draw.picks
        )
        Item.objects.bulk_create(items, batch_size=BATCH_SIZE)


def _scan(job: Job, stage: Stage, total: int) -> tuple["array[int]", list[bool], list[str]]:
    """The id, prefilter result and domain of each undrawn post. Texts are held a batch at a time."""
    project, plan = job.project, stage.as_plan()
    prefilter = DictionaryFilter(
        stage.dictionary.entries if stage.dictionary else builtin_dictionary(),
        matching=plan.matching,
        parts_of_speech=plan.parts_of_speech,
        min_length=plan.min_length,
        analyzer=Analyzer(settings.MECAB_DICTIONARY),
    )
    keywords = KeywordDomains({domain["name"]: domain["keywords"] for domain in project.domain_keywords})
    post_ids = array("q")
    hits: list[bool] = []
    domains: list[str] = []
    for batch in undrawn_posts(project, "normalized", "domain"):
        ids, texts, columns = zip(*batch, strict=True)
        post_ids.extend(ids)
        hits.extend(prefilters.hits(prefilter, texts).tolist())
        if project.domains_by == Project.DomainsBy.KEYWORDS:
            domains.extend(map(keywords.domain, texts))
        elif project.domains_by == Project.DomainsBy.COLUMN:
            domains.extend(map(sys.intern, columns))
        else:
            domains.extend([""] * len(ids))
        jobs.report(job, progress=min(0.99, len(post_ids) / total))
    return post_ids, hits, domains


def _strata(draw: Draw) -> dict[str, object]:
    return {
        stratum: {
            **asdict(quota),
            "domains": {
                name: asdict(cell)
                for name, cell in draw.domains[stratum].items()
                if cell.wanted or cell.taken
            },
        }
        for stratum, quota in draw.strata.items()
    }
