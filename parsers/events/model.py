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
    local_rank: int | None = None
    signature: Signature | None = None
    fields: Fields = field(default_factory=dict)

    @property
    def first(self) -> int:
        return self.lines[0].number

    @property
    def last(self) -> int:
        return self.lines[-1].number

    def has_signature(self, signature_id: str) -> bool:
        return self.signature is not None and self.signature.id == signature_id


@dataclass(frozen=True, eq=False)
class Fact:
    statement: Statement
    line: Line
    fields: Fields

    @property
    def says(self) -> str:
        return self.statement.says

    def number(self, name: str) -> int | None:
        return read_field(self.fields, name)


def read_field(fields: Fields, name: str) -> int | None:
    try:
        return int(fields[name][:20])
    except (KeyError, ValueError):
        return None
