"""What `pssa` imports when it starts, and what it must not."""

import sys
from importlib.metadata import packages_distributions

import pytest

from tests.support.posts import numbered_posts
from tests.support.services import wait_for
from tests.support.site import RemoteProject, Site

# `celery -A annotation_site` looks for that one name in the current folder before any of our code runs.
DECOYS = {*sys.stdlib_module_names, *packages_distributions(), "pssa_core"} - {"annotation_site"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Its current folder has a file named after every module. One that is run leaves a mark."""
    folder = tmp_path_factory.mktemp("Downloads")
    for name in filter(str.isidentifier, DECOYS):
        (folder / f"{name}.py").write_text("open(__file__ + '.ran', 'w').close()")
    with Site(folder) as site:
        yield site


def decoys_run(site):
    return sorted(path.name for path in site.folder.glob("*.ran"))


def test_nothing_in_the_current_folder_is_run_by_serve_a_command_or_celery(site):
    assert {"orjson", "json", "pickle"} <= DECOYS
    server = site.serve()
    project = RemoteProject(site.manager(), numbered_posts(5))
    wait_for(lambda: decoys_run(site) or project.progress()["pool"] == 5)
    assert decoys_run(site) == []

    (site.folder / "posts.jsonl").write_bytes(numbered_posts(3, start=5))
    site.run("import", str(project.id), "posts.jsonl")
    wait_for(lambda: decoys_run(site) or project.progress()["pool"] == 8)
    assert decoys_run(site) == []

    server.terminate()
    assert server.wait(60) == 0
    site.spawn("celery", "-A", "annotation_site", "worker", "--pool=solo", "--loglevel=info")
    wait_for(lambda: decoys_run(site) or " ready." in site.log)
    assert decoys_run(site) == []


def test_a_missing_cpp_runtime_is_explained(tmp_path):
    """The module fails with the words that Python has for a missing DLL."""
    error = "DLL load failed while importing neologdn: The specified module could not be found."
    (tmp_path / "neologdn.py").write_text(f"raise ImportError({error!r})")
    with Site(tmp_path, PYTHONPATH=str(tmp_path)) as site:
        assert site.spawn("pssa", "serve").wait(60) == 1
        assert "PSSA needs the Microsoft Visual C++ Redistributable." in site.log
        assert "Traceback" not in site.log
