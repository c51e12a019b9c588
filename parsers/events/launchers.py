"""How launchers behave and what they name their files: what `resources/launchers/` holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from ..lines.guarded import GuardedPattern

Contents = Literal["log", "environment", "endpoints", "error", "other"]


@dataclass(frozen=True, kw_only=True)
class Launcher:
    name: str
    per_node: bool = False
    """It starts the workers of one node, and numbers them from 0."""
    echoes: bool = False
    """Its console copies the first worker's file, and then the end of the failed worker's."""
    restarts_silently: bool = False
    """It may start its workers again with no start line."""
    stops_the_dead_too: bool = False
    """When one worker fails it signals every worker, in the order of their local ranks."""
    cleans_up_with_sigkill: bool = False
    exit_is_final: bool = False
    """It reports an exit only once the whole job is over."""
    runs_one_command: bool = False
    """Its reports do not show that several processes ran."""
    variables: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The variables of its environment files that give `rank`, `local_rank`, `world` and the like."""


@dataclass(frozen=True, kw_only=True)
class FileName:
    """A kind of file, and what its name says about who wrote it."""

    pattern: str
    """Matches the last parts of a path."""
    holds: Contents = "log"
    begins: str = ""
    """What the file must begin with, where the name is not enough."""
    companion: str = ""
    """The file beside it that says which rank it is, with the pattern's groups in braces."""
    guarded: bool = False
    """A user wrote it, so it may take too long."""

    @cached_property
    def compiled(self) -> re.Pattern[str] | GuardedPattern[str]:
        return (GuardedPattern if self.guarded else re.compile)(rf"(?:^|/)(?:{self.pattern})\Z")


class NamedFile(NamedTuple):
    holds: Contents
    folder: str
    """The path before the parts that the pattern matched."""
    fields: dict[str, str]
    companion: str | None

    @property
    def is_of_one_process(self) -> bool:
        return not self.fields.keys().isdisjoint(("rank", "local_rank", "pid", "label"))


class FileNames:
    """Kinds of file, in order of preference."""

    def __init__(self, kinds: Sequence[FileName]) -> None:
        self._kinds = tuple(kinds)

    def match(self, path: str, first_line: str = "") -> NamedFile | None:
        """What a launcher's file of this path holds. The path's parts are separated by `/`."""
        for kind in self._kinds:
            if first_line.startswith(kind.begins) and (found := kind.compiled.search(path)):
                fields = {name: value for name, value in found.groupdict().items() if value}
                companion = kind.companion
                for name, value in fields.items():
                    companion = companion.replace(f"{{{name}}}", value)
                return NamedFile(kind.holds, path[: found.start()], fields, companion or None)
        return None
