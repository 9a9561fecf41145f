import os

import pytest

from pssa_core import bert


@pytest.fixture(autouse=True)
def _installed(db):
    if not bert.is_installed():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The extra `bert` is not installed")
