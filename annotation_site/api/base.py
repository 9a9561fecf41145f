"""The base of the API's views."""

from rest_framework.views import APIView


class ApiView(APIView):
    """A view has one method for each call, whose docstring and `extend_schema` go into the schema."""

    # HEAD is left out, because it would run a whole export and record it in the log.
    http_method_names = ["get", "post", "patch", "delete", "options"]
