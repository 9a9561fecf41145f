from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse


@login_not_required
def schema(request: HttpRequest) -> JsonResponse:
    from annotation_site.api.openapi import openapi_schema  # It is slow to import, and seldom asked for.

    return JsonResponse(openapi_schema())
