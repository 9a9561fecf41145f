"""A site in processes of its own, on a data folder that is thrown away."""

import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

BIN = Path(sys.executable).parent
THIS_CHECKOUT = Path(__file__).resolve().parent.parent
_SECONDS_FOR_WORKERS_TO_LOAD = 12


class ScratchSite:
    def __init__(self, folder: Path, database_url: str, checkout: Path) -> None:
        self.folder = folder
        self.database_url = database_url
        self.checkout = checkout
        self.peak_megabytes = 0
        self.processes: list[psutil.Popen] = []
        self._environment = {
            **os.environ,
            "PYTHONPATH": os.pathsep.join(filter(None, [str(checkout), os.environ.get("PYTHONPATH")])),
            "PSSA_DATA_DIR": str(folder / "data"),
            "DATABASE_URL": database_url,
            "REDIS_URL": "",
            "PSSA_URL": "",
        }
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.token = self.run("token", "bench")

    def run(self, *arguments: str) -> str:
        command = [str(BIN / "pssa"), *arguments]
        return subprocess.check_output(command, cwd=self.checkout, env=self._environment, text=True).strip()

    def spawn(self, program: str, *arguments: str) -> None:
        command = [str(BIN / program), *arguments]
        # Python looks in the working folder first, so no other checkout may be there.
        process = psutil.Popen(command, cwd=self.checkout, env=self._environment, stdout=subprocess.DEVNULL)
        self.processes.append(process)

    def wait_until_it_listens(self) -> None:
        while self.processes[0].poll() is None:
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", self.port)):
                return
            time.sleep(0.1)
        raise SystemExit(f"The site of {self.checkout} did not start.")

    def members(self) -> list[psutil.Process]:
        return [member for each in self.processes for member in (each, *each.children(recursive=True))]

    def watch_memory(self) -> None:
        while self.processes:
            with suppress(psutil.Error):
                largest = max((each.memory_info().rss >> 20 for each in self.members()), default=0)
                self.peak_megabytes = max(self.peak_megabytes, largest)
            time.sleep(0.25)


@contextmanager
def scratch_site(
    database_url: str, workers: int | None = None, checkout: Path = THIS_CHECKOUT
) -> Iterator[ScratchSite]:
    """Run a checkout's site. With `workers`, so many take every queue, in place of those of `serve`."""
    with TemporaryDirectory() as folder:
        site = ScratchSite(Path(folder), database_url, checkout)
        try:
            site.spawn("pssa", "serve", "--port", str(site.port), *(["--no-workers"] if workers else []))
            for _ in range(workers or 0):
                site.spawn("celery", "-q", "-A", "annotation_site", "worker", "--pool=solo")
            threading.Thread(target=site.watch_memory, daemon=True).start()
            site.wait_until_it_listens()
            time.sleep(_SECONDS_FOR_WORKERS_TO_LOAD)
            yield site
        finally:
            members = site.members()
            site.processes = []
            for member in members:
                with suppress(psutil.Error):
                    member.kill()
            psutil.wait_procs(members)
