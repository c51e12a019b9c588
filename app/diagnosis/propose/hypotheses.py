"""Every hypothesis there is."""

from collections.abc import Callable, Iterator

from . import deaths, errors, hangs, no_culprit, silence
from .model import Hypothesis, Situation

PROPOSERS: tuple[Callable[[Situation], Iterator[Hypothesis]], ...] = (
    errors.own_error,
    errors.loss_turned_nan,
    deaths.machine_fault,
    deaths.killed,
    hangs.collectives_differ,
    hangs.lags,
    hangs.odd_stack,
    hangs.fell_behind,
    silence.went_silent,
    silence.died_before_the_stop,
    no_culprit.signalled,
    no_culprit.only_stopped,
    deaths.unexplained_exit,
    hangs.stuck_at_start,
    hangs.stalled,
    no_culprit.healthy,
)
"""Their order matters only between hypotheses that explain exactly as much."""


def propose(situation: Situation) -> list[Hypothesis]:
    return [hypothesis for proposer in PROPOSERS for hypothesis in proposer(situation)]
