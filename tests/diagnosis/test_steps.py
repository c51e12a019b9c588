"""Steps in logs so long that the excerpt leaves some of them out."""

import pytest

from verdict_logs import answer, judge, sigterm, steps, traceback, watchdog, workerlogs

CHATTER = "I0314 09:02:00.000000  4100 allocator.cc:118] Alloc 512 bytes\n"


@pytest.mark.parametrize(("chatter", "step"), [(0, 900), (30, 900), (5000, None)])
def test_the_step_of_a_failure_is_the_last_one_or_unknown(tmp_path, chatter, step):
    logs = [steps(1, 900) + CHATTER * chatter + traceback()] + [steps(1, 950)] * 31
    failure = judge(tmp_path, workerlogs(*logs)).verdict.first_failure
    assert (failure.rank, failure.step) == (0, step)


@pytest.mark.parametrize(("last_step", "chatter", "rank"), [(899, 0, 2), (900, 5000, None)])
def test_a_rank_is_behind_only_if_its_last_step_was_read(tmp_path, last_step, chatter, rank):
    logs = [
        steps(1, 900) + watchdog(0),
        steps(1, 900) + sigterm(4101),
        steps(1, last_step) + CHATTER * chatter + sigterm(4102),
    ]
    assert answer(judge(tmp_path, workerlogs(*logs))) == ("failed", rank)
