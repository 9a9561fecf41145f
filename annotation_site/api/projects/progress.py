from dataclasses import asdict

from django.utils import timezone
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.pool.posts import pool_size
from annotation_site.queries.projects import progress as figures
from annotation_site.queries.projects.outlook import Outlook, outlook
from annotation_site.queries.projects.problems import problems
from pssa_core.estimation import Estimate, Share


@api_view(["GET"])
def progress(request: Request, project_id: int) -> Response:
    project, now = own_project(request, project_id), timezone.now()
    current = figures.progress(project, now)
    return Response(
        {
            "state": project.state,
            "reason": project.end_reason or None,
            "target_ratio": project.target_ratio,
            **_share(current.total),
            "pool": pool_size(project),
            "items": {**current.counts, "planned": current.planned},
            "seconds_left": current.seconds_left,
            "blocks": [_block(row) for row in current.blocks],
            "strata": {name: _share(share) for name, share in current.strata.items()},
            "domains": {name: _share(share) for name, share in current.domains.items()},
            "labels": {name: _share(share) for name, share in current.labels.items()},
            **_outlook(outlook(project, current)),
            "problems": [asdict(problem) for problem in problems(project, now)],
        }
    )


def _share(share: Share) -> dict[str, object]:
    return {"ratio": share.ratio, **asdict(share)}


def _outlook(outlook: Outlook) -> dict[str, object]:
    counts = ("sample_size", "sample_labelled", "measured", "unmeasured")
    return {
        **{name: getattr(outlook, name) for name in counts},
        "prevalence": outlook.prevalence and outlook.prevalence._asdict(),
        **_with_interval("gain", outlook.gain),
        **_with_interval("labels_saved", outlook.labels_saved),
        "forecast": outlook.forecast and outlook.forecast.ratio._asdict(),
        "reachable": outlook.forecast and outlook.forecast.reachable,
    }


def _with_interval(name: str, estimate: Estimate | None) -> dict[str, object]:
    return {
        name: estimate and estimate.value,
        f"{name}_interval": estimate and {"low": estimate.low, "high": estimate.high},
    }


def _block(row: figures.BlockProgress) -> dict[str, object]:
    recorded = ("number", "size", "seed", "strata", "decision_ratio")
    return {
        **{name: getattr(row.block, name) for name in recorded},
        **_share(row.own),
        "cumulative_ratio": row.cumulative.ratio,
        "decision": row.block.decision or None,
    }
