"""Logs of made-up training runs, with a pace and a loss that a test chooses."""

import os
import random
import time
from datetime import datetime, timedelta

import paddlelogview
from support import write_logs

TRACEBACK = 'Traceback (most recent call last):\n  File "train.py", line 85, in train\n    step()\n{}\n'


def training(count, total=5000, *, pace=0.5, loss=None, data_time=0.01, after=None, every=1, tag=""):
    """`pace`, `loss` and `data_time` are numbers or functions of the step; `after` maps steps to messages."""
    noise, now, lines = random.Random(count), datetime(2026, 3, 14, 9), []

    def at(value, step):
        return value(step) if callable(value) else value

    for step in range(1, count + 1):
        now += timedelta(seconds=at(pace, step))
        value = (0.5 + 20 / (step + 9)) * noise.uniform(0.9, 1.1) if loss is None else at(loss, step)
        messages = [f"INFO step {step}/{total} loss={value:.4f} data_time={at(data_time, step):.3f}"]
        messages = messages * (step % every == 0) + (after or {}).get(step, [])
        lines += [f"{tag}{now:%Y-%m-%d %H:%M:%S},{now.microsecond // 1000:03} {each}\n" for each in messages]
    return "".join(lines)


def judged(folder, *ranks, age=0, **files):
    """The verdict on one log a rank, last written `age` seconds ago."""
    write_logs(folder, {f"workerlog.{rank}": text for rank, text in enumerate(ranks)} | files)
    for path in folder.iterdir():
        os.utime(path, (time.time() - age, time.time() - age))
    return paddlelogview.diagnose(folder)


def concerns(verdict):
    return [(each.kind, each.rank) for each in verdict.concerns]
