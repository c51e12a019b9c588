"""Each hypothesis decides some run, which gets another verdict without it."""

import pytest

from paddlelogview.config.knowledge import load_knowledge
from paddlelogview.diagnosis.judge import Circumstances, Judge
from paddlelogview.diagnosis.propose import hypotheses
from support import load, write_logs
from verdict_logs import (
    PEER_LOST,
    answer,
    banner,
    py_spy_dumps,
    sigterm,
    steps,
    torchrun_failure,
    traceback,
    watchdog,
    workerlogs,
)

KNOWLEDGE = load_knowledge()
TWO_MINUTES = steps(1, 59) + steps(60, 119, minute="2025-03-14 09:02")
LOST = steps() + traceback(PEER_LOST)
ABSENT = (
    "[rank0]:[E314 09:17:39.48 c10d.cpp:9] [2] finished collective #811, but didn't join collective #812\n"
)
RUNS = {
    "own_error": (workerlogs(LOST, steps() + traceback()), ("failed", 1), "ValueError: bad batch"),
    "loss_turned_nan": (
        workerlogs(steps(1, 5) + steps(6, 9, loss="nan"), steps(1, 4) + steps(5, 9, loss="nan")),
        ("failed", 1),
        "first NaN",
    ),
    "machine_fault": (
        {"slurm-7.out": steps() + "srun: error: Node failure on node-b\n"},
        ("failed", None),
        "The machine failed",
    ),
    "killed": (
        workerlogs(LOST, steps(), steps()) | {"console.log": torchrun_failure(2, -9, 4102)},
        ("failed", 2),
        "SIGKILL",
    ),
    "collectives_differ": (
        {"out.log": watchdog(0) + watchdog(1, operation="BROADCAST") + watchdog(2)},
        ("failed", 1),
        "BROADCAST",
    ),
    "lags": ({"out.log": watchdog(0) + ABSENT}, ("failed", 2), "did not join"),
    "odd_stack": (
        py_spy_dumps("all_reduce (t.py:5)", "read (t.py:7)", "all_reduce (t.py:5)"),
        ("hung", 1),
        "hangs in read",
    ),
    "fell_behind": (workerlogs(TWO_MINUTES, steps(1, 9), TWO_MINUTES), ("hung", 1), "stopped at step 9"),
    "went_silent": (workerlogs(LOST, steps(), LOST), ("failed", 1), "went silent"),
    "died_before_the_stop": (
        workerlogs(steps() + sigterm(4100), steps(), steps() + sigterm(4102)),
        ("failed", 1),
        "went silent",
    ),
    "signalled": (
        {"slurm-7.out": steps() + "slurmstepd: error: *** JOB 7 ON a CANCELLED AT 2025-03-14T09:01:06 ***\n"},
        ("interrupted", None),
        "Stopped from outside",
    ),
    "only_stopped": (
        workerlogs(*(banner(pid) + steps() + sigterm(pid) for pid in (4100, 4101))),
        ("interrupted", None),
        "SIGTERM",
    ),
    "unexplained_exit": (
        {"out.log": steps() + "Job entrypoint command failed with exit code 1\n"},
        ("failed", None),
        "exit code 1",
    ),
    "stuck_at_start": (
        {"out.log": "not ready endpoints:['10.0.0.2:6070']\n" * 12},
        ("hung", None),
        "start-up",
    ),
    "stalled": ({"out.log": steps()}, ("hung", None), "Stalled"),
    "healthy": (
        {"out.log": steps() + "[default] worker group successfully finished. Waiting 300 seconds\n"},
        ("ok", None),
        "finished",
    ),
}


def test_every_hypothesis_has_a_run():
    assert {proposer.__name__ for proposer in hypotheses.PROPOSERS} == RUNS.keys()


@pytest.mark.parametrize("name", RUNS)
def test_a_run_that_only_this_hypothesis_explains(tmp_path, monkeypatch, name):
    files, expected, words = RUNS[name]
    excerpts = load(write_logs(tmp_path, files)).excerpts

    def is_right():
        found = Judge(KNOWLEDGE).diagnose(
            excerpts, Circumstances(stalled_seconds=900 if name == "stalled" else None)
        )
        return answer(found) == expected and words in found.verdict.headline

    assert is_right()
    others = tuple(each for each in hypotheses.PROPOSERS if each.__name__ != name)
    monkeypatch.setattr(hypotheses, "PROPOSERS", others)
    if name == "healthy":
        with pytest.raises(ValueError, match="empty"):
            is_right()
    else:
        assert not is_right()
