"""What one hypothesis has to say for itself."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...base.verdict import Evidence
from ...parsers.events.kinds import FailureKind, Trouble


@dataclass(frozen=True, kw_only=True)
class Account:
    headline: str
    kind: FailureKind = "hang"
    summary: str = ""
    evidence: Sequence[Evidence] = ()
    """The first is the line to go to."""
    remark: str = ""
    trouble: Trouble | None = None
    step: int | None = None
    """Where the hypothesis itself gives the step of the failure."""
