"""The call that answers with the OpenAPI schema."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse


@login_not_required
def schema(request: HttpRequest) -> JsonResponse:
    # It imports Django's test tools, which would slow every start of the site.
    from annotation_site.api.schema_generator import openapi_schema

    return JsonResponse(openapi_schema())
