"""Small runs for the tests of annotations and reports."""

from paddlelogview.annotations.store import AnnotationStore
from paddlelogview.report.gathering import draft_report
from support import load, write_logs

BANNER = "Welcome to the trainer\nUsing configs/mlp.yml\n"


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
