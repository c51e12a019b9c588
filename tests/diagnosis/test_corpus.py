"""Real runs, and what must not change their verdicts."""

import json
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paddlelogview.runs.run import Run
from support import RECORDED, SHARED, load, needs_shared, write_logs
from verdict_logs import answer, judge

OURS = sorted(path.parent for path in RECORDED.glob("*/truth.json"))
FEW = settings(max_examples=8)


def files_of(case):
    logs = case / "logs"
    return {
        path.relative_to(logs).as_posix(): path.read_text("utf-8")
        for path in logs.rglob("*")
        if path.is_file()
    }


def judge_files(files):
    with tempfile.TemporaryDirectory() as folder:
        return judge(Path(folder), files)


def assert_true_to(case, verdict):
    truth = json.loads((case / "truth.json").read_text("utf-8"))
    assert verdict.outcome in (truth["outcome"], *truth.get("other_outcomes", [])), case.name
    if "ok" not in (verdict.outcome, truth["outcome"]):
        failure = verdict.first_failure
        assert failure.rank in truth["acceptable_ranks"], case.name
        assert (
            truth.get("summary_contains") or ""
        ).lower() in f"{verdict.headline}\n{failure.summary}".lower()


@pytest.mark.parametrize("case", OURS, ids=lambda case: case.name)
def test_the_verdict_is_the_truth(case):
    assert_true_to(case, load(case / "logs", verdict_only=True).verdict)


@needs_shared
@pytest.mark.parametrize("corpus", ["founding", "recorded", "public"])
def test_the_verdicts_on_a_shared_corpus(corpus):
    cases = [path.parent for path in sorted((SHARED / "corpus" / corpus).rglob("truth.json"))]
    assert cases
    for case in cases:
        assert_true_to(case, load(case / "logs", verdict_only=True).verdict)


@needs_shared
@pytest.mark.parametrize(
    ("name", "total", "shown"),
    [
        ("dali-segv-4-ranks", 32, ["PyInit_backend_impl"]),
        (
            "maskrcnn-allocator-segv",
            28,
            ["MemoryBlock::Split", "Tensor::mutable_data", "LabelsKernel<>::Compute"],
        ),
        (
            "npu-dataloader-hang",
            9,
            ["Reader<>::WaitFutures", "Reader<>::CheckNextStatus", "Reader<>::ReadNextList"],
        ),
    ],
)
@pytest.mark.parametrize("form", ["", "-pasted"])
def test_founding_stacks_fold_to_the_frames_that_matter(name, form, total, shown):
    stack = load(SHARED / "corpus" / "founding" / f"{name}{form}" / "logs").verdict.stacks[0]
    assert stack.frames_total == total
    assert all(symbol.endswith(end) for symbol, end in zip(stack.frames_shown, shown, strict=True))


@pytest.mark.parametrize("case", OURS, ids=lambda case: case.name)
def test_thousands_of_harmless_lines_change_nothing(case):
    """Enough files are added for only a few lines of each end to be kept."""
    padding = "".join(f"cache entry {number} refreshed\n" for number in range(2000))
    files = {f"other/part-{number}.log": "nothing to report\n" for number in range(130)}
    for name, text in files_of(case).items():
        if re.search(r"workerlog|console", name):
            lines = text.splitlines(keepends=True)
            middle = next((at for at, line in enumerate(lines) if "loss" in line), 0)
            text = "".join([padding, *lines[:middle], padding, *lines[middle:], padding])
        files[name] = text
    assert_true_to(case, judge_files(files).verdict)


@FEW
@given(st.permutations(range(4)), st.integers(1, 50_000))
def test_renumbering_ranks_and_pids(order, shift):
    files = {
        f"workerlog.{order[int(name[-1])]}": re.sub(
            r"\b23[12]\d\b", lambda pid: str(int(pid[0]) + shift), text
        )
        for name, text in files_of(RECORDED / "paddle-segv").items()
        if "workerlog" in name
    }
    failure = judge_files(files).verdict.first_failure
    assert (failure.rank, failure.pid) == (order[2], 2326 + shift)


@FEW
@given(
    st.sampled_from(["paddle-segv", "paddle-culprit-lingers", "paddle-nan-spreads"]),
    st.randoms(use_true_random=True),
)
def test_any_interleaving_of_the_ranks_in_one_stream(name, random):
    streams = [
        [f"[1,{file[-1]}]<stdout>:{line}\n" for line in reversed(text.splitlines())]
        for file, text in files_of(RECORDED / name).items()
        if "workerlog" in file
    ]
    turns = [stream for stream in streams for _ in stream]
    random.shuffle(turns)
    assert_true_to(
        RECORDED / name, judge_files({"out.log": "".join(stream.pop() for stream in turns)}).verdict
    )


@FEW
@given(st.sampled_from(OURS), st.lists(st.floats(0, 1), max_size=4).map(sorted))
def test_any_cutting_into_chunks(case, cuts):
    files = {name: text.encode() for name, text in files_of(case).items()}
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_logs(
            Path(scratch), {name: data[: data.find(b"\n") + 1] for name, data in files.items()}
        )
        with Run([scratch]) as run:
            for share in (*cuts, 1):
                for name, data in files.items():
                    with (folder / name).open("ab") as file:
                        file.write(data[file.tell() : int(share * len(data))])
                grown = run.load().diagnosis
        whole = load(folder).diagnosis
    assert (answer(grown), grown.incidents) == (answer(whole), whole.incidents)
