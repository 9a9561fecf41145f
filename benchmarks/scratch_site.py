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


class ScratchSite:
    def __init__(self, folder: Path, database_url: str) -> None:
        self.folder, self.peak_megabytes = folder, 0
        self.processes: list[psutil.Popen] = []
        own = {"PSSA_DATA_DIR": str(folder / "data"), "DATABASE_URL": database_url}
        self._environment = {**os.environ, "REDIS_URL": "", "PSSA_URL": "", **own}
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url, self.token = f"http://127.0.0.1:{self.port}", self.run("token", "bench")

    def run(self, *arguments: str) -> str:
        return subprocess.check_output([BIN / "pssa", *arguments], env=self._environment, text=True).strip()

    def spawn(self, program: str, *arguments: str) -> None:
        command = [str(BIN / program), *arguments]
        self.processes.append(psutil.Popen(command, env=self._environment, stdout=subprocess.DEVNULL))

    def members(self) -> list[psutil.Process]:
        return [member for each in self.processes for member in (each, *each.children(recursive=True))]

    def watch_memory(self) -> None:
        while self.processes:
            with suppress(psutil.Error):
                largest = max((each.memory_info().rss >> 20 for each in self.members()), default=0)
                self.peak_megabytes = max(self.peak_megabytes, largest)
            time.sleep(0.25)


@contextmanager
def scratch_site(database_url: str, workers: int | None) -> Iterator[ScratchSite]:
    """With `workers`, so many take every queue, in place of those that `serve` starts."""
    with TemporaryDirectory() as folder:
        site = ScratchSite(Path(folder), database_url)
        try:
            site.spawn("pssa", "serve", "--port", str(site.port), *(["--no-workers"] if workers else []))
            for _ in range(workers or 0):
                site.spawn("celery", "-q", "-A", "annotation_site", "worker", "--pool=solo")
            threading.Thread(target=site.watch_memory, daemon=True).start()
            time.sleep(12)  # for the workers to load their libraries
            yield site
        finally:
            members, site.processes = site.members(), []
            for member in members:
                with suppress(psutil.Error):
                    member.kill()
            psutil.wait_procs(members)
