import gzip
import json
import os
import pickle
import socket
import threading
from concurrent.futures import Future

import pytest

from paddlelogview import InputError
from paddlelogview.config.options import Options
from paddlelogview.runs import loading
from paddlelogview.runs.loading import open_snapshot
from remote_support import FAILURE, every_case, steps, wait_for
from support import RECORDED, load, run_command, timeless, write_logs

pytest.importorskip("distributed")

from dask_cluster import Cluster
from paddlelogview.runs.cluster import judging as scanning
from paddlelogview.runs.cluster import workers

RUN = {
    f"workerlog.{rank}": steps(0, 3000, rank) + (FAILURE.encode() if rank == 5 else b"") for rank in range(8)
}

PATIENCE_SECONDS = 180


def in_background(function):
    """On a thread that nothing joins, so that a scan that hangs fails its test and no more."""
    future = Future()

    def run():
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class Nodes:
    """Two workers, each with a folder of its own. One that a test has killed is replaced."""

    def __init__(self, cluster, folders):
        self.cluster, self.folders = cluster, folders
        self.workers = cluster.add_workers(*folders)

    def replace_dead(self):
        wait_for(
            lambda: len(self.cluster.client.nthreads()) == sum(each.poll() is None for each in self.workers)
        )
        for number, worker in enumerate(self.workers):
            if worker.poll() is not None:
                (self.workers[number],) = self.cluster.add_workers(self.folders[number])

    def start_scan(self, path, **options):
        def scan():
            with open_snapshot([str(path)], Options(cluster=self.cluster.address, **options)) as snapshot:
                return snapshot

        return in_background(scan)

    def scan(self, path, **options):
        return self.start_scan(path, **options).result(PATIENCE_SECONDS)

    def scan_and_kill(self, path, signals, meanwhile=lambda: None):
        """Kills the first worker once it has read part of a log, and so before it can hand in its result."""

        def stop_mid_scan(pid, signal_file):
            import os
            import pathlib
            import threading

            from paddlelogview.index.indexer import Indexer

            def read_then_hang(indexer, _, read=Indexer.read):
                read(indexer, 0)
                pathlib.Path(signal_file).touch()
                threading.Event().wait()

            if os.getpid() == pid:
                Indexer.read = read_then_hang

        self.cluster.client.run(stop_mid_scan, self.workers[0].pid, str(signals / "scanning"))
        result = self.start_scan(path)
        try:
            wait_for(lambda: (signals / "scanning").exists() or result.done())
            assert not result.done(), result.result()
        finally:
            self.workers[0].kill()
            self.workers[0].wait()
        meanwhile()
        return result.result(PATIENCE_SECONDS)


@pytest.fixture(scope="module")
def two_nodes(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("dask"))
    try:
        yield Nodes(cluster, [tmp_path_factory.mktemp("node") for _ in range(2)])
    finally:
        cluster.close()


@pytest.fixture
def nodes(two_nodes):
    two_nodes.replace_dead()
    return two_nodes


def write_node_local(nodes, name):
    for number, folder in enumerate(nodes.folders):
        write_logs(folder / name, dict(list(RUN.items())[4 * number : 4 * number + 4]))
    return name


def base_names(snapshot):
    return sorted(excerpt.file.rpartition("/")[2] for excerpt in snapshot.excerpts)


@pytest.mark.parametrize("logs", every_case())
def test_the_verdict_is_that_of_the_folder(nodes, logs):
    assert timeless(nodes.scan(logs).verdict) == timeless(load(logs, verdict_only=True).verdict)


def test_only_excerpts_travel(nodes, tmp_path):
    snapshot = nodes.scan(write_logs(tmp_path, {"workerlog.0": steps(0, 100_000) + FAILURE.encode()}))
    assert snapshot.verdict.first_failure.line > 100_000
    assert not snapshot.logs
    assert len(pickle.dumps(snapshot.excerpts)) < (tmp_path / "workerlog.0").stat().st_size / 20


def test_archives_and_other_encodings_are_read_on_the_workers(nodes, tmp_path):
    files = {
        "workerlog.0.1.gz": gzip.compress(steps(0, 5)),
        "workerlog.0": steps(5, 9),
        "workerlog.2": b"plain\n",
    }
    write_logs(tmp_path, files | {"workerlog.1": FAILURE.encode("utf-16")})
    assert nodes.scan(tmp_path).excerpts == load(tmp_path, verdict_only=True).excerpts


def test_each_node_reads_its_own_disk(nodes):
    snapshot = nodes.scan(write_node_local(nodes, "own"))
    assert base_names(snapshot) == sorted(RUN)
    assert snapshot.verdict.first_failure.file.endswith("/workerlog.5")
    assert snapshot.verdict.first_failure.host == socket.gethostname()
    assert not snapshot.listing.gaps


def test_a_node_without_the_logs_is_mentioned(nodes):
    write_logs(nodes.folders[0] / "one-node", RUN)
    snapshot = nodes.scan("one-node")
    assert base_names(snapshot) == sorted(RUN)
    assert "found no such logs" in snapshot.verdict.warnings[-1]


@pytest.mark.parametrize("command", [("diagnose", "--json"), ("report", "-o")])
def test_the_commands_take_a_cluster(nodes, tmp_path, command):
    logs, output = RECORDED / "paddle-segv" / "logs", tmp_path / "report.html"
    arguments = (*command, output) if command[0] == "report" else command
    done = run_command(*arguments, logs, "--cluster", nodes.cluster.address, text=True)
    headline = load(logs).verdict.headline
    if command[0] == "report":
        assert done.returncode == 0, done.stderr
        assert headline[:20] in output.read_text("utf-8")
    else:
        assert (done.returncode, done.stderr, json.loads(done.stdout)["headline"]) == (1, "", headline)


def test_what_cannot_be_scanned_is_a_clear_error(nodes, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="on the Dask workers: no such file"):
        nodes.scan(tmp_path / "nowhere")
    with pytest.raises(InputError, match="no logs"):
        nodes.scan(tmp_path)
    with pytest.raises(InputError, match="no such encoding"):
        nodes.scan(tmp_path, encoding="klingon")
    with pytest.raises(InputError, match="paths that the workers can open"):
        nodes.scan("-")
    monkeypatch.setattr(workers, "version", lambda _: "99")
    with pytest.raises(InputError, match="Install paddlelogview 99 on worker"):
        nodes.scan(tmp_path)
    monkeypatch.setattr(loading, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=r"dask\[distributed\]"):
        nodes.scan(tmp_path)


def test_a_scheduler_that_is_not_there_is_a_clear_error_and_leaves_no_thread(tmp_path, monkeypatch):
    monkeypatch.setattr(scanning, "_CONNECT_SECONDS", 0.2)
    before = set(threading.enumerate())
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{closed.getsockname()[1]}", "nonsense://127.0.0.1", ""):
            with pytest.raises(InputError, match="Cannot use the Dask scheduler"):
                scanning.scan_on_cluster([os.fspath(tmp_path)], Options(cluster=address))
            assert "IO loop" not in [each.name for each in set(threading.enumerate()) - before]


def test_a_worker_killed_mid_scan_loses_nothing_on_a_shared_disk(nodes, tmp_path):
    logs = write_logs(tmp_path / "logs", RUN)
    snapshot, expected = nodes.scan_and_kill(logs, tmp_path), load(logs, verdict_only=True)
    assert (snapshot.excerpts, snapshot.verdict) == (expected.excerpts, expected.verdict)


def test_a_worker_that_comes_back_to_its_own_disk_loses_nothing(nodes, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "WORKER_SECONDS", 120)
    snapshot = nodes.scan_and_kill(write_node_local(nodes, "restarted"), tmp_path, nodes.replace_dead)
    assert (base_names(snapshot), snapshot.listing.gaps) == (sorted(RUN), ())


def test_a_disk_whose_only_worker_is_killed_is_a_gap(nodes, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "WORKER_SECONDS", 1)
    snapshot = nodes.scan_and_kill(write_node_local(nodes, "lost"), tmp_path)
    assert base_names(snapshot) == sorted(RUN)[4:]
    assert len(snapshot.listing.gaps) == 1
    assert snapshot.verdict.confidence != "high"
    assert "died before they had read its logs" in "".join(snapshot.verdict.warnings)
