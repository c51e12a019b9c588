"""Wherever the logs of a case are read from, the verdict is the same. test_cluster.py does Dask."""

import os
import shutil
import subprocess
from functools import cache

import pytest

from remote_support import every_case
from support import load, timeless


def is_one_file(case):
    (logs,) = case.values
    return logs is None or sum(path.is_file() for path in logs.rglob("*")) == 1


def verdict(path):
    return timeless(load(path, verdict_only=True).verdict)


from_folder = cache(verdict)


@pytest.mark.parametrize("logs", every_case())
@pytest.mark.parametrize("kind", ["gztar", "zip"])
def test_from_an_archive(logs, tmp_path, kind):
    assert verdict(shutil.make_archive(tmp_path / "run", kind, logs.parent, logs.name)) == from_folder(logs)


@pytest.mark.parametrize("logs", every_case())
def test_over_ssh(logs, hosts):
    hosts.add("node")
    assert verdict(f"node:{logs}") == from_folder(logs)


@pytest.mark.skipif(os.name != "posix", reason="needs cat and /dev/fd")
@pytest.mark.parametrize("logs", list(filter(is_one_file, every_case())))
def test_through_a_pipe(logs, tmp_path):
    (file,) = (path for path in logs.rglob("*") if path.is_file())
    with subprocess.Popen(["cat", file], stdout=subprocess.PIPE) as cat:
        piped = load(f"/dev/fd/{cat.stdout.fileno()}", verdict_only=True)
    # A pipe has no name, so it cannot give the rank that only a name such as `workerlog.0` tells.
    assert timeless(piped.verdict) == verdict(shutil.copy(file, tmp_path / piped.logs[0].name))
    assert gist(piped.verdict, file) == gist(from_folder(logs), file)


def gist(found, file):
    failure = found.first_failure
    rank = failure and not file.name.startswith("workerlog") and failure.rank
    return found.outcome, rank, failure and (failure.kind, failure.summary, failure.line)
