"""The small part of a log that a verdict is reached from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from .line import Line
from .prefix import Tag


class Marker(NamedTuple):
    """Text that makes a line worth parsing."""

    text: str
    opens_block: bool = False
    """The lines around it belong to it, as a stack does to its heading."""
    is_regex: bool = False
    """Slower to compile and to scan for than plain text."""
    each_counts: bool = False
    """Its lines are counted, as starts and exits are, so many more of them are read than of an error's."""


@dataclass(frozen=True)
class Excerpt:
    """The start and end of each stream of a log, its marked lines, and the blocks that those open."""

    file: str
    """The log's name: its path from the folder that was opened, with `/`."""
    lines: tuple[Line, ...]
    """In file order."""
    line_counts: Mapping[Tag, int]
    """Of each stream, in the whole log."""
    host: str | None = None
    pasted: bool = False
    sample: tuple[Line, ...] = ()
    """Runs of lines spread over the log, for its progress. The verdict does not read them."""
    modified: float | None = None
    """When the log last grew, by the file's own time."""
