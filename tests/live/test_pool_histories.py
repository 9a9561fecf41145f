"""Imports, undos, erasures, backups and kills in a random order, on a real database and data folder."""

import json
import os
from collections import Counter
from pathlib import Path

import pytest

from tests.support.services import new_database
from tests.support.site import Site

SEEDS = int(os.environ.get("PSSA_TEST_HISTORIES", "2"))
PROGRAM = """
import json, sys
sys.path.insert(0, {root!r})
from django.conf import settings
from annotation_site.models import sql
settings.ALLOWED_HOSTS.append("testserver")
sql.BATCH_SIZE = 10  # so that a small file takes several transactions
from annotation_site.server.database import migrate
from tests.support.pool_history import History
import sklearn.linear_model  # once, and not in every fork
migrate()
for seed in range({first}, {first} + {seeds}):
    print(json.dumps(History(seed).live(40)), flush=True)
"""


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_nothing_erased_is_left_and_every_other_post_is(database, tmp_path, request):
    is_sqlite = database == "sqlite"
    variables = {} if is_sqlite else {"DATABASE_URL": new_database(request.getfixturevalue("postgres"))}
    program = PROGRAM.format(root=str(Path(__file__).parents[2]), first=0 if is_sqlite else 1000, seeds=SEEDS)
    output = Site(tmp_path, **variables).run("shell", "--no-imports", "-c", program)
    events = sum(map(Counter, map(json.loads, output.splitlines())), Counter())
    print(dict(events))
    assert all(events[name] for name in ("backups", "kills in import", "kills in undo", "kills in remove"))
