import shlex
from pathlib import Path

import pytest
import yaml

from tests.support.services import new_database, redis_server
from tests.support.site import Site


@pytest.fixture
def embedded(tmp_path):
    with Site(tmp_path) as site:
        yield site


@pytest.fixture
def compose():
    return yaml.safe_load(Path(__file__).parents[2].joinpath("docker-compose.yml").read_text())["services"]


@pytest.fixture
def production(tmp_path, postgres, compose):
    """The commands of docker-compose.yml. Only the web server's address differs."""
    with (
        redis_server() as redis,
        Site(tmp_path, DATABASE_URL=new_database(postgres), REDIS_URL=redis.url) as site,
    ):
        site.serve(*shlex.split(compose["web"]["command"])[2:], "--host", "127.0.0.1")
        commands = [shlex.split(service.get("command", "")) for service in compose.values()]
        for command in (command for command in commands if "celery" in command):
            site.spawn(*command[command.index("celery") :])
        yield site
