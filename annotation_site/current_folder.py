"""People run `pssa` in folders such as Downloads, so no Python file there may be taken for a library."""

import sys
from importlib.abc import PathEntryFinder
from pathlib import Path


class _FindsNothing(PathEntryFinder):
    def find_spec(self, fullname: str, target: object = None) -> None:
        return None


def forbid_imports_from_current_folder() -> None:
    """Celery puts the folder on the path again for many of its imports, so taking it off is not enough."""
    try:
        folder = Path.cwd()
    except FileNotFoundError:  # It has been deleted, and so holds nothing.
        return
    if folder not in _chosen_folders():
        sys.path_importer_cache[str(folder)] = _FindsNothing()


def _chosen_folders() -> set[Path]:
    """Return the folders that are meant to hold code. The path's first entry may be Celery's doing."""
    folders = {Path(entry).resolve() for entry in sys.path[1:] if entry}
    folders.add(Path(__file__).resolve().parents[1])
    if script := getattr(sys.modules["__main__"], "__file__", None):
        folders.add(Path(script).resolve().parent)
    return folders
