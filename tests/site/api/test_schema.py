"""The schema is complete. The tests' client holds every reply against it; see tests/support/schema.py."""

import pytest
from drf_spectacular.drainage import GENERATOR_STATS
from jsonschema_rs import ValidationError

from annotation_site.api.labelling import work
from tests.support.api import ApiProject
from tests.support.pages import routes


def test_the_schema_describes_every_route_without_a_guess(client):
    paths = client.get("/api/schema/").json()["paths"]
    assert not GENERATOR_STATS  # It holds the generator's warnings about what it could not work out.
    calls = [call for path in paths.values() for call in path.values()]
    assert all(call.get("summary") for call in calls)
    assert len({call["operationId"] for call in calls}) == len(calls)
    api_routes = {name for name, _ in routes() if name.startswith("api:")} - {"api:schema"}
    assert len(paths) == len(api_routes)


def test_a_reply_with_a_field_that_the_schema_lacks_fails_its_test(monkeypatch):
    [person] = ApiProject().people(1)
    monkeypatch.setattr(work, "own_progress", lambda annotator: {"undeclared": 1})
    with pytest.raises(ValidationError, match="undeclared"):
        person.send({"progress": True})
