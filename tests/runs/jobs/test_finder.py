import json
import shutil
from contextlib import closing

import pytest

from paddlelogview.config.options import Options
from paddlelogview.runs.jobs.finder import JobFinder
from support import corpus_cases, needs_shared, write_logs

LINE = "2026-03-14 04:00:01,000 INFO step 1\n"
TORCHRUN = "W0314 04:00:02.1 9 torch/distributed/elastic/multiprocessing/api.py:900] Sending\n"


def find(*paths, **options):
    with closing(JobFinder([str(path) for path in paths], Options(**options))) as finder:
        return finder.refresh()


def names(*paths, **options):
    return sorted(job.name for job in find(*paths, **options))


def paddle_node(folder, rank, port, nodes=2):
    facts = {"PADDLE_TRAINER_ENDPOINTS": f"10.0.0.1:{port},10.0.0.2:{port}", "PADDLE_NNODES": str(nodes)}
    return {f"{folder}/workerlog.0": LINE, f"{folder}/backup_env.{rank}.json": json.dumps(facts, indent=1)}


def report_of(rank, local_rank):
    return LINE + TORCHRUN + f"  rank      : {rank} (local_rank: {local_rank})\n"


LAYOUTS = {
    "slurm": (
        dict.fromkeys(["slurm-7.out", "slurm-7.err", "slurm-8.out"], LINE),
        ["slurm-7.out", "slurm-8.out"],
    ),
    "arrays": (
        dict.fromkeys(["slurm-7_0.out", "slurm-7_1.out", "slurm-7_1.err"], LINE),
        ["slurm-7_0.out", "slurm-7_1.out"],
    ),
    "named-outputs": (
        dict.fromkeys(["sft-481516.out", "sft-481516.err", "sft-481517.out"], LINE),
        ["sft-481516.out", "sft-481517.out"],
    ),
    "outputs-by-node": (dict.fromkeys(["slurm-7.node1.out", "slurm-7.node2.out"], LINE), ["sweep"]),
    "sweep-of-files": (dict.fromkeys(["lr1e-3.log", "lr1e-4.log"], LINE), ["lr1e-3.log", "lr1e-4.log"]),
    "sweep-of-folders": (dict.fromkeys(["base/train.log", "wide/train.log"], LINE), ["base", "wide"]),
    "consoles": (
        {"a.log": report_of(0, 0), "b.log": report_of(0, 0), "c.log": LINE},
        ["a.log", "b.log", "c.log"],
    ),
    "consoles-of-nodes": ({"a/out.log": report_of(1, 1), "b/out.log": report_of(9, 1)}, ["sweep"]),
    "hosts": (dict.fromkeys(["gpu01/train.log", "gpu02/train.log"], LINE), ["sweep"]),
    "nodes-named-as-runs": (paddle_node("exp1", 0, 6070) | paddle_node("exp2", 1, 6070), ["sweep"]),
    "jobs-named-as-nodes": (
        paddle_node("node1", 0, 6070, nodes=1) | paddle_node("node2", 0, 6070, nodes=1),
        ["node1", "node2"],
    ),
    "nodes-of-many-jobs-side-by-side": (
        {
            name: text
            for rank in (0, 1)
            for job in range(6)
            for name, text in paddle_node(f"d{rank}{job}", rank, 6070 + job).items()
        },
        [f"d0{job} + d1{job}" for job in range(6)],
    ),
    "world-sizes": ({"node1/a.log": "world size 2", "node2/a.log": "world size 4"}, ["node1", "node2"]),
    "outputs-beside-folders": (
        {
            "slurm-7.out": LINE,
            "slurm-8.out": LINE,
            "x/envlog.0": "SLURM_JOB_ID=7",
            "y/envlog.0": "SLURM_JOB_ID=8",
        },
        ["x", "y"],
    ),
    "nested": (
        {f"{sweep}/seed{seed}/train.log": LINE for sweep in ("bert", "gpt") for seed in (1, 2)},
        ["bert/seed1", "bert/seed2", "gpt/seed1", "gpt/seed2"],
    ),
    "utf-16": (
        {"node1/a.log": "world size 2".encode("utf-16"), "node2/a.log": "world size 4".encode("utf-16")},
        ["node1", "node2"],
    ),
}


@pytest.mark.parametrize(("files", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_jobs_are_found_and_every_log_is_in_one(tmp_path, files, expected):
    jobs = find(write_logs(tmp_path / "sweep", files))
    assert sorted(job.name for job in jobs) == expected
    assert sorted(log.name for job in jobs for log in job.logs) == sorted(files)


def test_an_unclear_case_says_so_and_the_user_can_join_or_split(tmp_path):
    write_logs(tmp_path, dict.fromkeys(["base/train.log", "wide/train.log", "wide/eval.log"], LINE))
    finder = JobFinder([str(tmp_path)], Options())
    assert [job.doubt for job in finder.refresh()] == [
        f"It may be one job with {other}: the logs do not say" for other in ("wide", "base")
    ]
    finder.join(["base", "wide"])
    ((name, doubt),) = [(job.name, job.doubt) for job in finder.refresh()]
    assert (name, doubt) == ("base + wide", None)
    finder.split("base + wide")
    finder.split("wide")
    assert [job.name for job in finder.refresh()] == ["base", "wide/eval.log", "wide/train.log"]


def test_paths_given_one_by_one_are_jobs_unless_the_logs_join_them(tmp_path):
    write_logs(
        tmp_path, {"a.log": LINE, "b.log": LINE} | paddle_node("x", 0, 6070) | paddle_node("y", 1, 6070)
    )
    assert names(tmp_path / "?.log") == ["a.log", "b.log"]
    assert len(find(tmp_path / "x", tmp_path / "y")) == 1
    assert len(find(tmp_path / "x", tmp_path / "y", one_job=True)) == 2


def test_a_jobs_paths_hold_no_more_than_was_asked_for(tmp_path):
    write_logs(tmp_path, {f"exp{n}/{name}": LINE for n in (1, 2) for name in ("train.log", "other.log")})
    assert [job.paths for job in find(tmp_path / "*" / "train.log")] == [
        (str(tmp_path / f"exp{n}" / "train.log"),) for n in (1, 2)
    ]


@needs_shared
def test_every_case_of_the_corpus_is_one_job():
    assert not [case.name for case in corpus_cases("**") if len(find(case / "logs")) != 1]


def test_copies_of_one_job_are_so_many_jobs(tmp_path):
    write_logs(tmp_path / "0", paddle_node("log", 0, 6070, nodes=1))
    for number in range(1, 12):
        shutil.copytree(tmp_path / "0", tmp_path / str(number))
    assert len(find(tmp_path)) == 12
