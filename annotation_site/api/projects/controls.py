"""Starting, pausing, resuming and stopping a project."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.projects.control import CONTROLS
from annotation_site.api.base import ApiView
from annotation_site.api.replies import RowSerializer
from annotation_site.models import Project
from annotation_site.queries.accounts.access import own_project


class ProjectStateSerializer(RowSerializer[Project]):
    class Meta:
        model = Project
        fields = ["state"]


class ControlView(ApiView):
    @extend_schema(request=None, responses=ProjectStateSerializer)
    def post(self, request: Request, project_id: int, name: str) -> Response:
        """Change whether the project runs."""
        project = own_project(request, project_id)
        CONTROLS[name](project)
        project.refresh_from_db()
        return Response(ProjectStateSerializer(project).data)
