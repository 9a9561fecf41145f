"""A project's progress."""

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.api.base import ApiView
from annotation_site.api.projects.progress_serializers import ProgressSerializer
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.pool.posts import pool_size
from annotation_site.queries.projects.outlook import Outlook, outlook
from annotation_site.queries.projects.problems import problems
from annotation_site.queries.projects.progress import BlockProgress, progress
from pssa_core.estimation import Share


class ProgressView(ApiView):
    @extend_schema(responses=ProgressSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Read the progress."""
        project = own_project(request, project_id)
        now = timezone.now()
        current = progress(project, now)
        reply = {
            "state": project.state,
            "reason": project.end_reason or None,
            "target_ratio": project.target_ratio,
            **_share_figures(current.total),
            "pool": pool_size(project),
            "items": {**current.counts, "planned": current.planned},
            "seconds_left": current.seconds_left,
            "blocks": [_block_figures(row) for row in current.blocks],
            "strata": current.strata,
            "domains": current.domains,
            "labels": current.labels,
            **_outlook_figures(outlook(project, current)),
            "problems": problems(project, now),
        }
        return Response(ProgressSerializer(reply).data)


def _share_figures(share: Share) -> dict[str, object]:
    return {"ratio": share.ratio, "positives": share.positives, "labelled": share.labelled}


def _block_figures(row: BlockProgress) -> dict[str, object]:
    return {
        "number": row.block.number,
        "size": row.block.size,
        "seed": row.block.seed,
        "strata": row.block.strata,
        "decision_ratio": row.block.decision_ratio,
        **_share_figures(row.own),
        "cumulative_ratio": row.cumulative.ratio,
        "decision": row.block.decision or None,
    }


def _outlook_figures(outlook: Outlook) -> dict[str, object]:
    return {
        "sample_size": outlook.sample_size,
        "sample_labelled": outlook.sample_labelled,
        "measured": outlook.measured,
        "unmeasured": outlook.unmeasured,
        "prevalence": outlook.prevalence,
        "gain": outlook.gain and outlook.gain.value,
        "gain_interval": outlook.gain,
        "labels_saved": outlook.labels_saved and outlook.labels_saved.value,
        "labels_saved_interval": outlook.labels_saved,
        "forecast": outlook.forecast and outlook.forecast.ratio,
        "reachable": outlook.forecast and outlook.forecast.reachable,
    }
