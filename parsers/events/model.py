"""What is read from a stream, before anyone asks whose fault it was."""

from dataclasses import dataclass, field
from typing import Literal

from ..lines.line import Line
from ..stacks.model import Stack
from .patterns import Fields, Signature, Statement

Form = Literal["traceback", "enforce", "abort", "signal", "line", "dump"]
Handling = Literal["uncaught", "thread", "logged", "unsure", "quoted"]
SUMMARY_LIMIT = 4000


@dataclass(kw_only=True, eq=False)
class Event:
    """An error, a crash or a dump of stacks. Only the reader that makes it changes it."""

    form: Form
    lines: list[Line] = field(default_factory=list)
    anchor: Line
    """The line of the summary."""
    summary: str = ""
    earlier: str = ""
    """The messages of the exceptions that led to this one, or that wrap it."""
    handling: Handling = "uncaught"
    intro: Line | None = None
    """The line that announces it, such as a logger's."""
    stacks: list[Stack] = field(default_factory=list)
    signal: str | None = None
    pid: int | None = None
    tid: int | None = None
    sender: int | None = None
    epoch: int | None = None
    signature: Signature | None = None
    fields: Fields = field(default_factory=dict)

    @property
    def first(self) -> int:
        return self.lines[0].number

    @property
    def last(self) -> int:
        return self.lines[-1].number


@dataclass(frozen=True, eq=False)
class Fact:
    """A line that matches a statement."""

    statement: Statement
    line: Line
    fields: Fields


def read_field(fields: Fields, name: str) -> int | None:
    """The field as a number, if it is there and is one."""
    if name not in fields:
        return None
    try:
        return int(fields[name][:20])
    except ValueError:
        return None
