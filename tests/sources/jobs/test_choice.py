import os
import shutil

import pytest

from paddlelogview.config.options import Options
from support import RECORDED, load, write_logs


def worker(day=14, hour=9, minute=0):
    return "".join(
        f"I03{day} {hour:02}:{minute + step:02}:00.000000  4102 a.cc:1] step\n" for step in range(3)
    )


def node(folder, ranks, **time):
    return {f"{folder}/workerlog.{local}": worker(**time) for local in range(len(ranks))} | {
        f"{folder}/backup_env.{rank}.json": "{}" for rank in ranks
    }


@pytest.mark.parametrize(
    "files",
    [
        node("alpha/log", [0, 1]) | node("beta/log", [2, 3]),
        node("alpha", [0], hour=9) | node("beta", [1], hour=17),
        node("attempt_0", [0]) | node("attempt_1", [0], day=15, minute=17),
        {"node-a/workerlog.0": worker(), "node-b/workerlog.0": worker(minute=40)},
        {"rank.0/stdout": worker(), "rank.1/stdout": worker(minute=20)},
        node("log", [0]) | {"output/train.log": worker(), "system/dmesg.txt": worker(day=11), "a.log": "x"},
        {"slurm-7.out": worker(), "slurm-7.err": worker()},
    ],
    ids=["ranks", "zones", "attempts", "nodes", "mpi", "other-logs", "one-job"],
)
def test_the_parts_of_one_job_are_one_run(logs, find, files):
    listing = find(write_logs(logs, files)).refresh()
    assert (listing.runs, len(listing.files)) == ((), len(files))


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        (node("alpha/log", [0, 1]), node("beta/log", [0, 1], minute=1)),
        ({"alpha/train.log": worker(day=11)}, {"beta/nohup.out": worker()}),
        ({"exp1/train.log": "x\n"}, {"exp2/train.log": "y\n"}),
        ({"slurm-7.out": worker()}, {"slurm-8.out": worker(minute=1), "slurm-8.err": ""}),
        (node("a/n0", [0]) | node("a/n1", [1]), node("b/n0", [0], minute=9) | node("b/n1", [1], minute=9)),
        (node("n0/a", [0]) | node("n1/a", [1]), node("n0/b", [0], minute=9) | node("n1/b", [1], minute=9)),
        (node("log1", [0], day=11) | {"one.log": worker(day=11)}, node("log2", [0]) | {"two.log": worker()}),
    ],
    ids=["same-ranks", "days-apart", "named", "jobs", "runs-of-nodes", "nodes-of-runs", "consoles"],
)
def test_of_several_runs_the_newest_opens_and_each_can_be_chosen(logs, find, older, newer):
    write_logs(logs, older | newer)
    for name in older:
        os.utime(logs / name, (1e9, 1e9))
    listing = find(logs).refresh()
    assert {file.name for file in listing.files} == set(newer)
    assert [run.opened for run in listing.runs] == [True, False]
    assert "There are 2 runs here" in listing.warnings[0]
    chosen = find(*listing.runs[1].paths).refresh()
    assert {file.path for file in chosen.files if not file.side_file} == {logs / name for name in older}
    assert not chosen.runs


def test_a_run_that_starts_while_tailing_is_offered_but_not_mixed_in(logs, find):
    files = find(write_logs(logs, node("alpha", [0])))
    before = files.refresh().files
    write_logs(logs, node("beta", [0], minute=5))
    listing = files.refresh()
    assert listing.files == before
    assert {run.name: run.opened for run in listing.runs} == {"alpha": True, "beta": False}


@pytest.mark.parametrize("one_by_one", [False, True], ids=["folder", "paths"])
@pytest.mark.parametrize("healthy", ["paddle-ok-scary-text", "paddle-rerun-failed-then-ok"])
def test_unrelated_jobs_side_by_side_are_not_blended(logs, healthy, one_by_one):
    for name, case in (("aa", "mpirun-check-tagged"), ("bb", healthy)):
        shutil.copytree(RECORDED / case / "logs", logs / name, copy_function=shutil.copy)
    for path in (logs / "aa").rglob("*"):
        os.utime(path, (1e9, 1e9))
    verdict = load(*(logs.iterdir() if one_by_one else [logs])).verdict
    assert verdict.outcome == "ok"
    assert "only bb was read" in verdict.warnings[0]


def test_what_may_be_one_job_or_two_is_read_as_one_with_a_warning_until_the_user_says(logs):
    crash = 'Traceback (most recent call last):\n  File "train.py", line 9, in <module>\nValueError: boom\n'
    write_logs(logs, {"alpha/workerlog.0": worker() + crash, "beta/workerlog.1": worker()})
    unsure = load(logs)
    assert len(unsure.logs) == 2
    assert unsure.verdict.confidence != "high"
    assert any("may be of separate runs" in warning for warning in unsure.verdict.warnings)
    assert not load(logs, options=Options(one_job=True)).listing.warnings


def test_one_job_overrules_the_logs(logs, find):
    files = node("alpha", [0]) | node("beta", [0], day=11)
    assert len(find(write_logs(logs, files), one_job=True).refresh().files) == len(files)
