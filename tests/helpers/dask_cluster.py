"""A real Dask scheduler and worker processes on loopback."""

import json
import os
import subprocess
import sys

import pytest
from distributed import Client

from remote_support import wait_for

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder):
        if "WINEPREFIX" in os.environ:
            pytest.skip("Dask's scheduler does not start under Wine")
        self._folder = folder
        self._processes = []
        self._file = folder / "scheduler.json"
        self._start("scheduler", "--port", "0", cwd=folder)
        self.address = wait_for(self._read_address)
        self.client = Client(self.address, set_as_default=False)

    def _read_address(self):
        try:
            return json.loads(self._file.read_text())["address"]
        except (OSError, ValueError):
            return None

    def _start(self, kind, *arguments, cwd):
        command = [sys.executable, "-m", "dask", kind, *_LOOPBACK, "--scheduler-file", self._file, *arguments]
        settings = {"TMPDIR": str(self._folder), "DASK_CONFIG": str(self._folder), "HOME": str(self._folder)}
        with (self._folder / "dask.log").open("ab") as log:
            process = subprocess.Popen(command, cwd=cwd, stdout=log, stderr=log, env=os.environ | settings)
        self._processes.append(process)
        return process

    def add_workers(self, *folders):
        """Each works in its own folder, so a relative path is a disk of its own."""
        expected = len(self.client.nthreads()) + len(folders)
        workers = [self._start("worker", "--no-nanny", "--nthreads", "1", cwd=folder) for folder in folders]
        self.client.wait_for_workers(expected, timeout=120)
        return workers

    def close(self):
        self.client.close()
        for process in self._processes:
            process.kill()
            process.wait()
