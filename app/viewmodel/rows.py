"""What a log view draws. A row is a line, or stands for several, or is a remark between them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from ..base.verdict import Role, SourceFrame
from ..index.search import Searcher
from ..parsers.lines.formats import Level
from .line_set import LineSet
from .text import Text

LAST_ID = 2**62
"""Sorts after the id of every line."""


class RowKind(IntEnum):
    """In the order in which the rows of one line are shown."""

    ATTEMPT = 0
    SEAM = 1
    STACK = 2
    FRAMES = 3
    LINE = 4
    REPEATS = 5
    COMMENT = 6


class RowPlace(NamedTuple):
    """Orders the rows of a sheet. Without its position, it names a row in any sheet."""

    position: int
    line_id: int
    kind: RowKind = RowKind.LINE
    number: int = 0
    """Which line of a comment; for a line of context, how far it is from its hit."""

    @property
    def key(self) -> tuple[int, RowKind, int]:
        return self[1:]


RowKey = tuple[int, RowKind, int]


@dataclass(slots=True, eq=False)
class Row:
    place: RowPlace
    text: Text
    end: tuple[int, int] | None = None
    """The position and id of the last line that it stands for, if that is another."""
    written: Text | None = None
    """Its line before any tidying."""
    line_number: int | None = None
    origin: str = ""
    level: Level = Level.NONE
    role: Role | None = None
    """That of the incident that it belongs to."""
    is_failure: bool = False
    is_first: bool = False
    """It is the verdict's line, and the logs give reason to call that the first failure."""
    is_summary: bool = False
    """It is the first failure's line, or goes on with what that line says."""
    is_dim: bool = False
    is_open: bool | None = None
    """None unless a click opens or closes it."""
    is_bookmarked: bool = False
    starts_group: bool = False
    note_id: str | None = None
    hit_count: int = 0
    bytes_cut: int = 0
    """How much of a very long line is left out until it is asked for."""
    printed_by: str = ""
    """Such as "× 8 ranks", if it stands for the same line from several ranks."""
    opens: RowKey | None = None
    """The fold that holds those other ranks' lines."""
    source: SourceFrame | None = None
    """The place in the code, if it is the line of a frame that names one."""

    @property
    def can_open(self) -> bool:
        return bool(self.is_open is not None or self.bytes_cut or self.printed_by)

    @property
    def has_badge(self) -> bool:
        return bool(self.bytes_cut or self.note_id or self.printed_by)

    @property
    def fold_key(self) -> RowKey:
        """What `Look.opened` knows it by."""
        return self.opens or self.place.key

    @property
    def last(self) -> tuple[int, int]:
        return self.end or self.place[:2]


class Highlight(NamedTuple):
    searcher: Searcher
    colour: int
    """One of the eight terminal colours."""


@dataclass(frozen=True, kw_only=True)
class Look:
    """How the user wants lines shown."""

    raw: bool = False
    prefixes: bool = True
    times: bool = False
    """Give each line's time in place of its origin."""
    fold_repeats: bool = True
    context: int | None = None
    """For a list of results: how many lines to add around each."""
    opened: Mapping[RowKey, bool] = field(default_factory=dict)
    """The folds that the user opened or closed, and the long lines that are wanted whole."""
    comments: Mapping[int, str] = field(default_factory=dict)
    """By line id; empty for a bookmark."""
    searcher: Searcher | None = None
    hits: LineSet | None = None
    highlights: tuple[Highlight, ...] = ()

    @property
    def gathers(self) -> bool:
        """Whether the lines of a record are pulled together and folded."""
        return not self.raw and self.context is None
