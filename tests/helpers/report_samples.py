"""Small runs for the tests of annotations and reports."""

from paddlelogview.annotations.store import AnnotationStore
from paddlelogview.base import verdict as types
from paddlelogview.base.phrases import Bilingual
from paddlelogview.base.progress import Advice, Checkpoint, Concern, Progress
from paddlelogview.report.gathering import draft_report
from support import load, write_logs

BANNER = "Welcome to the trainer\nUsing configs/mlp.yml\n"


def whole_answer(extra=""):
    """A verdict with every part. `extra` is added to each text that a log may give."""
    frame = types.SourceFrame(path=f"train.py{extra}", line=85, function="step")
    advice = Bilingual("- Ask for `nvidia-smi -q`.", "- 查看 `nvidia-smi -q`。")
    collective = {"group": f"0{extra}", "sequence": 9, "operation": f"all_reduce{extra}"}
    return types.Verdict(
        outcome="failed",
        headline="Rank 2 failed first",
        confidence="high",
        attempt=2,
        attempts=2,
        first_failure=types.Failure(
            kind="exception", summary="RuntimeError: ECC", host="gpu06", device=f"4{extra}", frame=frame
        ),
        progress=Progress(
            state="failed",
            step=1840,
            total_steps=80_000,
            checkpoint=Checkpoint(path=f"out/ckpt-1500{extra}", step=1500),
        ),
        concerns=(Concern(kind="slow_rank", text=f"Rank 2 is slow{extra}", file="w.2", line=7),),
        advice=Advice(action="drain", text=f"Drain gpu06{extra}", host="gpu06"),
        missing_evidence=(f"No log of rank 3{extra}",),
        collectives=(
            *(types.LastCollective(rank=rank, **collective) for rank in (0, 1)),
            types.LastCollective(rank=2, group=f"0{extra}", sequence=8, operation="broadcast", odd=True),
        ),
        history=(
            types.AttemptSummary(
                attempt=1, outcome="interrupted", headline=f"Preempted{extra}", last_step=900
            ),
            types.AttemptSummary(attempt=2, outcome="failed", headline="Rank 2 failed first", last_step=1840),
        ),
        notes=(
            types.NoteSummary(
                id="ecc",
                role="cause",
                title=Bilingual("A faulty card", "显卡故障"),
                urls=(),
                what_to_try=advice,
            ),
            types.NoteSummary(id="noise", role="harmless", title="Noise", urls=()),
        ),
    )


def steps(first, last, *, minute=0, rank=0):
    return "".join(
        f"2025-03-14 09:{minute + step // 60:02}:{step % 60:02},{rank:03} "
        f"INFO step: {step}, loss: {9 / (step + 1):.4f}\n"
        for step in range(first, last)
    )


def traceback(message):
    return (
        "Traceback (most recent call last):\n"
        '  File "/home/alice/train.py", line 9, in <module>\n'
        "    main()\n"
        '  File "/home/alice/train.py", line 5, in main\n'
        "    step()\n"
        f"ValueError: {message}\n"
    )


def write_run(folder, message="bad shape", *, minute=0, opening=BANNER):
    """Three ranks with 20 steps each after the opening; rank 1 then raises."""
    logs = {f"workerlog.{rank}": opening + steps(0, 20, minute=minute, rank=rank) for rank in range(3)}
    logs["workerlog.1"] += traceback(message)
    return write_logs(folder, logs)


def annotate(folder, kind, text="", file=None, *lines, rank=None):
    snapshot = load(folder)
    line_ids = [snapshot.line_id(file, line) for line in lines]
    return AnnotationStore().add(snapshot, kind, text, line_ids=line_ids, rank=rank)


def annotations_of(*paths):
    return AnnotationStore().read(load(*paths))


def report_of(folder, **masking):
    snapshot = load(folder)
    return draft_report(snapshot, AnnotationStore().read(snapshot)).masked(**masking)[0]
