"""The address at which a monitor asks whether each part of the site works."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from annotation_site.queries.health import parts_that_work
from annotation_site.storage import files


@login_not_required
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    parts = parts_that_work() | {"storage": files.is_answering()}
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)
