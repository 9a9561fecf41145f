"""The paper's experiments, run on a project's labels."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.results.job_requests import request_experiment
from annotation_site.api.base import ApiView
from annotation_site.api.jobs import QueuedJobSerializer, accepted
from annotation_site.queries.accounts.access import own_project


class ExperimentsView(ApiView):
    @extend_schema(request=None, responses={202: QueuedJobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Run the paper's experiments."""
        return accepted(request_experiment(own_project(request, project_id)))
