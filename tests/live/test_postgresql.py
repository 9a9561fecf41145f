import subprocess
import sys

from tests.support.environment import clean_environment

# They are slow, and what they check does not depend on the database.
LEFT_OUT = [
    "pool/test_sources.py",
    "api",
    "storage",
    "projects/test_plans.py",
    "projects/test_rules.py",
    "projects/test_figures.py::test_the_list_of_models_gives_an_interval_or_says_too_early",
    "projects/test_figures.py::test_hashtag_variants_of_evaluation_posts_are_not_trained_on",
    "crowd/test_ledger.py::test_shuffled_repeated_and_corrected_files_end_in_the_same_ledger",
    "accounts/test_access.py::test_every_route_lets_in_the_roles_listed_for_it",
    "test_every_page.py::test_every_page_opens_in_every_state[future]",
    "test_every_page.py::test_every_page_opens_in_every_state[paper]",
]


def test_the_site_tests_pass_on_postgresql(postgres):
    environment = clean_environment(PSSA_TEST_DATABASE_URL=f"{postgres}/postgres")
    left_out = [f"--deselect=tests/site/{name}" for name in LEFT_OUT]
    command = [sys.executable, "-m", "pytest", "-q", "tests/site", *left_out]
    assert subprocess.run(command, env=environment).returncode == 0
