import pytest

from tests.support.services import new_database, redis_server
from tests.support.site import Site


@pytest.fixture
def embedded(tmp_path):
    with Site(tmp_path) as site:
        yield site


@pytest.fixture
def production(tmp_path, postgres):
    """The processes of docker-compose.yml."""
    with (
        redis_server() as redis,
        Site(tmp_path, DATABASE_URL=new_database(postgres), REDIS_URL=redis) as site,
    ):
        site.serve("--no-workers")
        for queue in ("loop", "bulk", "models"):
            site.spawn("celery", "-A", "annotation_site", "worker", "--queues", queue, "--concurrency", "2")
        site.spawn("celery", "-A", "annotation_site", "beat")
        yield site
