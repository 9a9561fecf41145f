import subprocess
import sys

from tests.support.environment import clean_environment


def test_the_site_tests_pass_on_postgresql(postgres):
    environment = clean_environment(PSSA_TEST_DATABASE_URL=f"{postgres}/postgres")
    command = [sys.executable, "-m", "pytest", "-q", "tests/site", "--ignore=tests/site/test_sources.py"]
    assert subprocess.run(command, env=environment).returncode == 0
