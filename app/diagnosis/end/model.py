"""One ending for each process."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ...base.verdict import Ending
from ..identify.model import Exit, Process
from ..observe.model import Claim, SeenError, Site

Reaction = Literal["own", "symptom", "unclear", "lost", "waited", "stopped", "interrupted"]
"""What an error shows of its process. `unclear`: its own fault, or a peer's; `lost` and `waited`: a peer."""


@dataclass(frozen=True, kw_only=True, eq=False)
class ProcessEnd:
    process: Process
    how: Ending
    site: Site | None = None
    error: SeenError | None = None
    """The first that it did not outlive, if it says so itself."""
    sequel: SeenError | None = None
    """The exception that completes a lone line or a symptom."""
    reaction: Reaction | None = None
    is_sure: bool = True
    """False if it may have outlived the error."""
    exit: Exit | None = None
    """If a launcher says so."""
    was_stopped: bool = False
    """Its launcher ended it."""
    done: Claim | None = None
    dump: SeenError | None = None
    """Its stacks, taken after its last step."""
    outlived: frozenset[SeenError] = frozenset()

    @property
    def is_quiet(self) -> bool:
        """Neither it nor a launcher tells of anything amiss."""
        return self.error is None and not self.was_stopped and not (self.exit and self.exit.is_bad)

    @property
    def is_in_unknown_words(self) -> bool:
        """It raised an error whose words prove nothing."""
        error = self.error
        return error is not None and (
            error.meaning is None or bool(error.signature and error.signature.shared)
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class JobEnd:
    ends: Sequence[ProcessEnd]
    exits: Sequence[tuple[Exit, Process | None]]
    """Those that the job did not outlive."""
    success: Claim | None
    """The launchers' word that every worker ended well."""

    @cached_property
    def members(self) -> list[ProcessEnd]:
        return [end for end in self.ends if end.process.is_member]

    @cached_property
    def bad_exits(self) -> list[Exit]:
        return [each for each, _ in self.exits if each.is_bad]
