"""What the tests of pipes, archives, ssh and clusters share."""

import random
import select
import subprocess
import threading
import time
from contextlib import contextmanager

import numpy as np
import pytest

from support import COMMAND, RECORDED, corpus_cases, needs_shared

FAILURE = (
    "Traceback (most recent call last):\n"
    '  File "train.py", line 9, in <module>\n'
    "    main()\n"
    "KeyError: 'label'\n"
)


def every_case():
    """The logs of the runs that are kept with the tests, and of the founding reports and dumps if at hand."""
    shared = [case / "logs" for pattern in ("founding/*", "*/fr-*") for case in corpus_cases(pattern)]
    absent = pytest.param(None, marks=needs_shared, id="shared-corpus")
    own = sorted(RECORDED.glob("*/logs"))
    return [pytest.param(logs, id=logs.parent.name) for logs in (*own, *shared)] + [absent] * (not shared)


def steps(first, last, seed=0):
    """Lines that are all different, and that compression cannot shrink by much."""
    noise = random.Random(f"{seed} {first}")
    return b"".join(
        b"step %d id %s\n" % (step, noise.randbytes(16).hex().encode()) for step in range(first, last)
    )


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


def texts(snapshot):
    """Each log's whole text; a line that is gone from disk is left out."""
    return {
        log.name: b"".join(line + b"\n" for line in log.read_lines(np.arange(len(log))) if line is not None)
        for log in snapshot.logs
    }


@contextmanager
def started(*arguments, **settings):
    """The command, running; its pipes are unbuffered, so that `next_line` can wait on them."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, *map(str, arguments)], bufsize=0, **pipes | settings) as process:
        watchdog = threading.Timer(180, process.kill)  # Ends a read of a command that hangs.
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            watchdog.join()
            process.kill()
            process.stderr.read()  # It ends when the scratch folder has been removed.


def next_line(pipe, seconds=60):
    assert select.select([pipe], [], [], seconds)[0], "gave up waiting"
    return pipe.readline().decode()
