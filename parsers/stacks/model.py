"""Stacks, whichever program printed them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Language = Literal["python", "native"]


@dataclass(frozen=True)
class Frame:
    symbol: str
    """Demangled, with templates collapsed and no arguments; for Python, the function's name."""
    location: str = ""
    """`file:line` or a library, where the stack gives one."""
    text: str = ""
    """The frame as printed, without the line's prefix."""
    lines: tuple[int, ...] = ()
    """The numbers of the log lines that print it."""


@dataclass(frozen=True)
class Segment:
    """Neighbouring frames that are shown, or folded, together."""

    frames: tuple[Frame, ...]
    folded_as: str | None = None
    """What a fold holds, such as "interpreter"; None for frames that matter."""


@dataclass(frozen=True)
class Stack:
    language: Language
    segments: tuple[Segment, ...]
    """Innermost first, as are the frames in each."""

    @cached_property
    def frames(self) -> tuple[Frame, ...]:
        return tuple(frame for segment in self.segments for frame in segment.frames)

    @cached_property
    def shown(self) -> tuple[Frame, ...]:
        return tuple(frame for segment in self.segments if not segment.folded_as for frame in segment.frames)
