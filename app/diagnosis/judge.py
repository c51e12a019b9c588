"""Reach a verdict from the excerpts of a run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..knowledge import Knowledge
from ..parsers.excerpt import Excerpt
from ..parsers.prefix import Tag
from ..phrases import Phrase
from ..verdict import Failure, Verdict
from .model import Diagnosis, Identity


@dataclass(frozen=True, kw_only=True)
class Circumstances:
    """What is known about the logs without being in them."""

    attempt: int | None = None
    gaps: tuple[str, ...] = ()
    """Hosts and files that belong to the run but could not be read."""
    incomplete: bool = False
    """Part of the logs has not been read yet, so no verdict may be `high`."""
    stalled_seconds: float | None = None
    """Set while a tailed run has been quiet for far longer than is usual for it."""


class Judge:
    """Lives as long as a run is open. An excerpt that has not changed is the same object again."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge

    def diagnose(self, excerpts: Sequence[Excerpt], circumstances: Circumstances) -> Diagnosis:
        owners: dict[tuple[str, Tag, int | None], Identity] = {}
        verdict = Verdict(outcome="ok", headline=Phrase("No failure seen"), confidence="low")
        for excerpt in excerpts:
            named = re.search(r"workerlog\.(\d+)$", excerpt.file)
            for tag in excerpt.line_counts:
                owners[excerpt.file, tag, None] = Identity(int(named[1]) if named else tag.rank)
            for line in excerpt.lines:
                if verdict.outcome == "ok" and re.match(r"[\w.]+Error: ", line.message):
                    rank = owners[excerpt.file, line.prefix.tag, None].rank
                    failure = Failure(
                        kind="exception", summary=line.message, rank=rank, file=excerpt.file, line=line.number
                    )
                    verdict = Verdict(
                        outcome="failed", headline=line.message, confidence="low", first_failure=failure
                    )
        return Diagnosis(verdict=verdict, owners=owners)
