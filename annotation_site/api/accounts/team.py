"""A project's managers and reviewers, and the caller's own tokens."""

from django.shortcuts import get_object_or_404
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.accounts import team
from annotation_site.actions.accounts.tokens import issue_token
from annotation_site.api.serializers import NameSerializer, validated
from annotation_site.models import Token
from annotation_site.queries.accounts.access import manager_of, own_project, own_tokens
from annotation_site.web.addresses import public_link


@api_view(["GET", "POST"])
def managers(request: Request, project_id: int) -> Response:
    project = own_project(request, project_id)
    if request.method == "GET":
        return Response([{"id": each.pk, "name": each.username} for each in project.managers.order_by("id")])
    user, path = team.add_manager(project, manager_of(request), validated(NameSerializer, request)["name"])
    return Response({"id": user.pk, "link": path and public_link(request, path)}, status=201)


@api_view(["DELETE"])
def manager(request: Request, project_id: int, manager_id: int) -> Response:
    project = own_project(request, project_id)
    team.remove_manager(project, get_object_or_404(project.managers, pk=manager_id))
    return Response(status=204)


@api_view(["POST"])
def let_in(request: Request, project_id: int, manager_id: int) -> Response:
    project = own_project(request, project_id)
    path = team.let_in(project, manager_of(request), get_object_or_404(project.managers, pk=manager_id))
    return Response({"id": manager_id, "link": public_link(request, path)}, status=201)


@api_view(["POST"])
def reviewers(request: Request, project_id: int) -> Response:
    project = own_project(request, project_id)
    user, path = team.add_reviewer(project, manager_of(request), validated(NameSerializer, request)["name"])
    return Response({"id": user.reviewer.pk, "link": public_link(request, path)}, status=201)


@api_view(["DELETE"])
def reviewer(request: Request, project_id: int, reviewer_id: int) -> Response:
    team.remove_reviewer(get_object_or_404(own_project(request, project_id).reviewers, pk=reviewer_id))
    return Response(status=204)


@api_view(["GET", "POST"])
def tokens(request: Request) -> Response:
    if request.method == "GET":
        return Response(list(own_tokens(request).values("id", "created_at")))
    secret = issue_token(manager=manager_of(request))
    return Response(
        {"id": own_tokens(request).get(digest=Token.digest_of(secret)).pk, "token": secret}, status=201
    )


@api_view(["DELETE"])
def token(request: Request, token_id: int) -> Response:
    get_object_or_404(own_tokens(request), pk=token_id).delete()
    return Response(status=204)
