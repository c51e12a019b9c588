"""One attempt, ready to be judged, and what a rule makes of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..base.verdict import Confidence, Evidence, FailureKind, Outcome
from ..parsers.events.signals import STOPPING
from ..parsers.stacks.folding import Folder
from .attribution import attribute
from .clocks import Clocks
from .identities import Census
from .places import Environment
from .processes import Exit, LauncherReport, Process, Sighting
from .roles import assign_roles
from .tracks import Life

_LARGEST_WORLD = 100_000


@dataclass(kw_only=True)
class Finding:
    outcome: Outcome
    headline: str
    confidence: Confidence
    kind: FailureKind = "exception"
    summary: str = ""
    suspect: Process | None = None
    sighting: Sighting | None = None
    """What the summary is taken from; not always the suspect's."""
    where: Evidence | None = None
    """The line to go to, if that is not the sighting's."""
    step: int | None = None
    tied: Sequence[Process] = ()
    evidence: list[Evidence] = field(default_factory=list)
    remark: str = ""
    trouble: str | None = None


class Case:
    def __init__(
        self,
        lives: Sequence[Life],
        nodes: Mapping[str, str],
        environments: Mapping[str, Sequence[Environment]],
        folder: Folder,
    ) -> None:
        self.lives = lives
        self.folder = folder
        self.tracks = [track for life in lives for track in life.tracks]
        self.census = Census(self.tracks, nodes, environments)
        for life in lives:
            if not life.tracks and life.place.local_rank is not None:
                self.census.directory.first_ranks.setdefault(nodes[life.file], 0)
                self.census.directory.by_local_rank(nodes[life.file], life.place.local_rank)
        self.attribution = attribute(self.census)
        self.processes = self.census.directory.processes
        self.clocks = Clocks(self.census)
        self.stalled_seconds: float | None = None
        self.incomplete = False
        assign_roles(self.processes, self.attribution, self.succeeded)

    def reports(self, *sayings: str) -> list[LauncherReport]:
        return [report for report in self.census.reports if report.fact.says in sayings]

    def with_role(self, *roles: str) -> list[Process]:
        return [process for process in self.processes if process.role in roles]

    @cached_property
    def bad_exits(self) -> list[Exit]:
        """Those that no signal to stop explains."""
        return [each for each in self.attribution.exits if each.code != 0 and each.signal not in STOPPING]

    @cached_property
    def succeeded(self) -> bool:
        """Every launcher says so."""
        happy = {report.track for report in self.reports("success")}
        happy.update(
            each.report.track for each in self.attribution.exits if each.code == 0 and self._all_exited(each)
        )
        launchers = {track for track in self.tracks if track.launcher}
        unhappy = any(each.code != 0 for each in self.attribution.exits)
        return (
            bool(happy)
            and {track.file for track in launchers} <= {track.file for track in happy}
            and not unhappy
        )

    def _all_exited(self, exit_: Exit) -> bool:
        facts = exit_.report.track.facts
        size = next(filter(None, (fact.number("local_size") for fact in facts)), 1)
        return sum("success" in fact.fields for fact in facts) >= size

    @cached_property
    def ranks(self) -> list[Process]:
        return sorted(
            (each for each in self.processes if each.rank is not None), key=lambda each: each.rank or 0
        )

    @cached_property
    def _stated_world(self) -> int:
        """A launcher's count of its workers includes parameter servers, which are no ranks."""
        sizes = (
            next(filter(None, (fact.number("local_size") for fact in track.facts)), 0)
            for track in self.tracks
        )
        return self.census.world or (0 if any(each.label for each in self.processes) else sum(sizes))

    @cached_property
    def world(self) -> int:
        highest = (self.ranks[-1].rank or 0) + 1 if self.ranks else 0
        return min(max(self._stated_world, highest), _LARGEST_WORLD)

    @property
    def world_is_known(self) -> bool:
        return bool(self._stated_world) or self.has_file_for_each_rank

    @cached_property
    def missing_ranks(self) -> list[int]:
        seen = {each.rank for each in self.ranks}
        return [rank for rank in range(self.world) if rank not in seen]

    @cached_property
    def has_file_for_each_rank(self) -> bool:
        """So that a rank with no file is missing, and not just quiet."""
        return any(life.place.one_process for life in self.lives)

    @cached_property
    def sees_only_echoes(self) -> bool:
        """Paddle's console shows one worker or two, so the silence of the rest means nothing."""
        keeps_files = ("paddle-container-failed", "paddle-spawned")
        return not self.has_file_for_each_rank and any(
            each.fact.statement.id in keeps_files for each in self.census.reports
        )

    @cached_property
    def blamed(self) -> list[Exit]:
        """Whom the launchers name first."""
        named = [
            each for each in self.attribution.exits if each.report.fact.statement.blames and each.process
        ]
        firsts: dict[str, LauncherReport] = {}
        return [
            each for each in named if firsts.setdefault(each.report.track.file, each.report) == each.report
        ]


def ranks_of(processes: Iterable[Process]) -> list[int]:
    return sorted({each.rank for each in processes if each.rank is not None})
