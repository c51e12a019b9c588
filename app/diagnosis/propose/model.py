"""Clues, which need explaining, and hypotheses, which explain some of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ...base.verdict import Confidence, Outcome
from ..end.model import JobEnd, ProcessEnd
from ..identify.clocks import Clocks
from ..identify.model import Census, Process
from ..observe.model import Claim, Observation
from .collectives import CollectiveComparison

ClueKind = Literal[
    "success", "own error", "symptom", "signal death", "lag", "mismatch", "unclear error", "outside signal",
    "machine fault", "lost peer", "timeout", "exit code", "bare exit", "nan", "behind", "doubtful error",
    "stop", "stacks", "waiting", "retries", "stall",
]  # fmt: skip
WEIGHTS: Mapping[ClueKind, int] = {
    "success": 60,
    "own error": 20,
    "symptom": 16,
    "signal death": 16,
    "lag": 14,
    "mismatch": 14,
    "unclear error": 12,
    "outside signal": 12,
    "machine fault": 12,
    "lost peer": 10,
    "timeout": 10,
    "exit code": 10,
    "bare exit": 8,
    "nan": 8,
    "behind": 8,
    "doubtful error": 6,
    "stop": 6,
    "stacks": 6,
    "waiting": 6,
    "retries": 4,
    "stall": 4,
}
"""How badly a clue needs explaining. A thousand ranks that show the same are one clue."""

CONSEQUENCES: tuple[ClueKind, ...] = (
    "unclear error", "lost peer", "timeout", "bare exit", "stop", "behind", "waiting", "retries", "stall",
)  # fmt: skip
"""What one rank's failure does to the rest of a job."""

HypothesisName = Literal[
    "own error", "killed", "machine fault", "unexplained exit", "went silent", "culprit absent", "lags",
    "collectives differ", "odd stack", "fell behind", "stuck at start", "stalled", "nan",
    "stopped from outside", "healthy",
]  # fmt: skip


@dataclass(frozen=True, eq=False)
class Clue:
    kind: ClueKind
    ends: Sequence[ProcessEnd] = ()
    """The processes that show it."""
    seen: Sequence[Observation] = ()
    """Its lines. Where it has processes, one for each."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Situation:
    """All that the hypotheses may look at."""

    census: Census
    clocks: Clocks
    job: JobEnd
    collectives: CollectiveComparison
    clues: Sequence[Clue]
    before_signal: frozenset[Clue]
    """The clues that were there before the job was signalled from outside."""
    warnings: Sequence[Claim]
    """Those that the job never got past."""
    still_seconds: float | None
    """How long the job had made no step when it ended, if that is far longer than usual."""
    stalled_seconds: float | None = None
    is_incomplete: bool = False

    def of_kind(self, *kinds: ClueKind) -> list[Clue]:
        return [clue for clue in self.clues if clue.kind in kinds]

    def ends_of(self, *kinds: ClueKind) -> list[ProcessEnd]:
        return [end for clue in self.of_kind(*kinds) for end in clue.ends]

    def with_signal(self, clues: Iterable[Clue]) -> frozenset[Clue]:
        """A failure also explains the signal that ended the job, if it came first."""
        explained = frozenset(clues)
        return explained.union(self.of_kind("outside signal") if explained & self.before_signal else ())


@dataclass(frozen=True, kw_only=True, eq=False)
class Hypothesis:
    name: HypothesisName
    outcome: Outcome
    explains: frozenset[Clue]
    assumes: int = 0
    """How much it takes on trust, on the scale of `WEIGHTS`."""
    ceiling: Confidence = "medium"
    """The most that its own evidence allows, however weak its rivals are."""
    suspect: Process | None = None
    suspects: Sequence[Process] = ()
    """All that may have been first, if there are several or the one is not sure."""
    clue: Clue | None = None
    """The one that it starts from."""
    seen: Observation | None = None
    """The line that says most, which need not be the suspect's."""
    pointer: Observation | None = None
    """The line that singles the suspect out."""

    @property
    def score(self) -> int:
        return sum(WEIGHTS[clue.kind] for clue in self.explains) - self.assumes
