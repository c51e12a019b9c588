"""The processes of one attempt, and the directory that finds one by whatever a line calls it."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from ..base.phrases import Phrase
from ..base.verdict import Evidence, Role
from ..parsers.events.model import Event, Fact
from ..parsers.events.progress import Progress
from .model import Identity
from .tracks import Track


class Sighting(NamedTuple):
    track: Track
    event: Event

    def evidence(self, text: str) -> Evidence:
        return Evidence(text=text, file=self.track.file, line=self.event.anchor.number)


class LauncherReport(NamedTuple):
    track: Track
    fact: Fact

    @property
    def message(self) -> str:
        return self.fact.line.message.strip(" *=")[:1000]

    def evidence(self, text: str) -> Evidence:
        return Evidence(text=text, file=self.track.file, line=self.fact.line.number)


class Step(NamedTuple):
    track: Track
    progress: Progress


class Exit(NamedTuple):
    """A launcher's, a scheduler's or a shell's word that a process has ended."""

    report: LauncherReport
    process: "Process | None"
    code: int | None
    signal: str | None


@dataclass(eq=False, kw_only=True)
class Process:
    node: str
    rank: int | None = None
    local_rank: int | None = None
    pid: int | None = None
    host: str | None = None
    label: str | None = None
    inferred: set[str] = field(default_factory=set)
    tracks: list[Track] = field(default_factory=list)
    """Those that only this process writes."""
    sightings: list[Sighting] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    exit: Exit | None = None
    told_to_stop: LauncherReport | None = None
    done: LauncherReport | None = None
    maybe_several: bool = False
    """Nothing shows a second writer in its stream, but nothing rules one out."""

    role: Role = "fine"
    lead: Sighting | None = None
    """What decides its role."""
    doubtful: bool = False
    """It may have outlived the lead."""
    outlived: set[Event] = field(default_factory=set)

    @property
    def anonymous(self) -> bool:
        return self.rank is None and self.pid is None and self.label is None

    @property
    def identity(self) -> Identity:
        return Identity(self.rank, self.pid, self.host, self.label, frozenset(self.inferred))

    @property
    def name(self) -> str:
        """To begin a sentence with."""
        if self.rank is not None:
            return Phrase("Rank {rank}", rank=self.rank)
        if self.label is not None:
            return (
                self.label[0].upper() + self.label[1:]
                if self.label.startswith(("server", "heter"))
                else self.label
            )
        if self.pid is not None:
            return Phrase("Process {pid}", pid=self.pid)
        return Phrase("A process")


class Directory:
    def __init__(self) -> None:
        self.processes: list[Process] = []
        self.first_ranks: dict[str, int] = {}
        """Of each node: the global rank of its local rank 0."""
        self.guessed_nodes: set[str] = set()
        """Nodes whose first rank is assumed to be 0."""
        self._by_name: dict[object, Process] = {}
        self._by_id: defaultdict[int, list[Process]] = defaultdict(list)

    def add(self, node: str) -> Process:
        self.processes.append(Process(node=node))
        return self.processes[-1]

    def remove(self, process: Process) -> None:
        """For one that has turned out to be another."""
        self.processes.remove(process)
        if process.pid is not None:
            self._by_id[process.pid].remove(process)

    def by_rank(self, node: str, rank: int) -> Process:
        if rank not in self._by_name:
            self._by_name[rank] = self.add(node)
            self._by_name[rank].rank = rank
        return self._by_name[rank]

    def by_label(self, node: str, label: str) -> Process:
        if (node, label) not in self._by_name:
            self._by_name[node, label] = self.add(node)
            self._by_name[node, label].label = label
        return self._by_name[node, label]

    def by_local_rank(self, node: str, local_rank: int) -> Process:
        if node in self.first_ranks:
            process = self.by_rank(node, self.first_ranks[node] + local_rank)
            if node in self.guessed_nodes:
                process.inferred.add("rank")
        else:
            label = (
                Phrase("{node}, local rank {rank}", node=node, rank=local_rank)
                if node
                else Phrase("Local rank {rank}", rank=local_rank)
            )
            process = self.by_label(node, label)
        process.local_rank = local_rank
        return process

    def by_id(self, node: str, number: int | None) -> Process | None:
        """By PID or thread id. Ids repeat between hosts."""
        known = self._by_id.get(number, []) if number is not None else []
        near = [process for process in known if process.node == node] or known
        return near[0] if len(near) == 1 else None

    def by_pid(self, node: str, pid: int) -> Process:
        process = self.by_id(node, pid)
        if process is None:
            process = self.add(node)
            self.set_pid(process, pid)
        return process

    def set_pid(self, process: Process, pid: int, inferred: bool = False) -> None:
        if process.pid is None or (not inferred and "pid" in process.inferred):
            process.pid = pid
            (process.inferred.add if inferred else process.inferred.discard)("pid")
        self.link(process, pid)

    def link(self, process: Process, number: int) -> None:
        if process not in self._by_id[number][-8:]:
            self._by_id[number].append(process)
