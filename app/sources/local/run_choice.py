"""Tell independent runs under one folder apart, so that one's failure is never blamed on another's ranks.

Nodes, ranks and attempts of one job have folders of their own too. Only evidence separates two folders:
both hold the same global rank, their times lie apart, or they are named as runs and hold the same files.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...base.phrases import Phrase
from ...parsers.lines.clock import SEPARATE_SECONDS, WIDEST_ZONES_SECONDS, are_separate_runs
from ..listing import RunChoice, Skipped
from .candidates import Candidate
from .roots import Resolved, Roots
from .timespans import TimeSpan, find_span

_ATTEMPT = re.compile(r"(?:attempt|restart|retry|try)[._-]?\d+", re.IGNORECASE)
_MEMBER = re.compile(
    r"\d{1,4}|\d+(?:[.-]\d+){3}|(?:.*[._-])?(?:node|host|rank|worker|server|trainer|master|pod|machine|ps)"
    r"(?:[._-]?\d.*|[._-]\w)?",
    re.IGNORECASE,
)
_RUN = re.compile(
    r"(?:.*[._-])?(?:run|exp|experiment|job|trial|version|seed|sweep)(?:[._-]?\d.*|[._-].+)"
    r"|.*20\d\d-?[01]\d-?[0-3]\d.*|.*[._-](?:old|bak|backup)",
    re.IGNORECASE,
)
_SYSTEM_LOG = re.compile(r"dmesg|syslog|messages|kern|journal|nvidia|gpu|gdb|stack|spy|dump", re.IGNORECASE)
_JOB_FILE = re.compile(r"slurm[-_](\d+)[\w.-]*\.(?:out|err)|.+\.[oe](\d{3,})")
_RANK_FILE = re.compile(r"backup_env\.(\d+)\.json")
_ONLY_NODE = re.compile(rb"replicas 1\[1:1\]|\bn(?:um_)?nodes: 1\b")
_SAMPLED_FILES = 4
_NAMES_SHOWN = 5


@dataclass(eq=False)
class _Group:
    """Logs that are taken to belong together."""

    name: str
    logs: list[Candidate]
    shared: list[Candidate] = field(default_factory=list)
    """Logs that other runs may have too, such as a console's beside the runs' folders."""

    @cached_property
    def label(self) -> str:
        return self.name.rpartition("/")[2]

    @cached_property
    def base_names(self) -> set[str]:
        return {log.base_name for log in self.logs}

    @cached_property
    def contents(self) -> set[str]:
        """The names of the files and folders in it."""
        return {part for log in self.logs for part in log.name.removeprefix(f"{self.name}/").split("/")}

    @cached_property
    def _samples(self) -> list[tuple[bytes, bytes]]:
        logs = [log for log in self.logs if not _SYSTEM_LOG.search(log.base_name)]
        logs.sort(key=lambda log: ("env" in log.base_name, -log.size))
        return [log.sample() for log in logs[:_SAMPLED_FILES]]

    @cached_property
    def span(self) -> TimeSpan | None:
        spans = [span for sample in self._samples if (span := find_span(*sample))]
        return (
            TimeSpan(min(span.first for span in spans), max(span.last for span in spans)) if spans else None
        )

    @cached_property
    def ranks(self) -> set[int]:
        """The global ranks that it is known to hold."""
        ranks = {int(named[1]) for name in self.base_names if (named := _RANK_FILE.fullmatch(name))}
        has_workers = any(name.startswith("workerlog") for name in self.base_names)
        if not ranks and has_workers and any(_ONLY_NODE.search(head) for head, _ in self._samples):
            return {0}
        return ranks

    @property
    def modified(self) -> float:
        return max(log.modified for log in self.logs)


def _lie_apart(one: TimeSpan | None, other: TimeSpan | None) -> bool:
    return bool(one and other and are_separate_runs(-one.overlap(other), one.first - other.first))


def _are_separate(one: _Group, other: _Group, among_runs: bool) -> bool:
    """`among_runs`: their siblings have proved to be runs, so they are hardly nodes."""
    if _ATTEMPT.fullmatch(one.label) and _ATTEMPT.fullmatch(other.label):
        return False
    alike = not one.contents.isdisjoint(other.contents)
    members = bool(_MEMBER.fullmatch(one.label) and _MEMBER.fullmatch(other.label))
    if members and not (one.label.isdigit() and any(map(_RANK_FILE.fullmatch, one.base_names))):
        return False
    if one.ranks and other.ranks and not one.ranks.isdisjoint(other.ranks):
        return True
    if _lie_apart(one.span, other.span):
        return True
    if members or (one.ranks and other.ranks):
        return False
    return alike and (among_runs or bool(_RUN.fullmatch(one.label) and _RUN.fullmatch(other.label)))


def _split(folder: str, logs: Sequence[Candidate]) -> list[_Group]:
    """The runs among the logs below `folder`, which is empty or ends in a slash."""
    children: dict[str, list[Candidate]] = defaultdict(list)
    jobs: dict[str, list[Candidate]] = defaultdict(list)
    loose = []
    for log in logs:
        child, slash, _ = log.name[len(folder) :].partition("/")
        if slash:
            children[child].append(log)
        elif job := _JOB_FILE.fullmatch(child):
            jobs[job[1] or job[2]].append(log)
        else:
            loose.append(log)
    runs = _join([_split(f"{folder}{child}/", below) for child, below in children.items()])
    if len(runs) < 2 and len(jobs) > 1:
        loose += [log for below in children.values() for log in below]
        runs = [_Group(files[0].name, files) for files in jobs.values()]
    elif len(runs) < 2:
        return [_Group(folder.rstrip("/"), list(logs))]
    else:
        loose += [log for files in jobs.values() for log in files]
    for log in loose:
        span = log.span()
        for run in [run for run in runs if not _lie_apart(run.span, span)] or runs:
            run.shared.append(log)
    return runs


def _join(siblings: Sequence[Sequence[_Group]], among_runs: bool = False) -> list[_Group]:
    """Put together what sibling folders hold of the same run."""
    runs: list[list[_Group]] = []
    for groups in sorted(siblings, key=len, reverse=True):
        open_to_it = list(runs)
        for group in groups:
            fitting = [
                run
                for run in open_to_it
                if not any(_are_separate(member, group, among_runs) for member in {run[0], run[-1]})
            ]
            if fitting:
                best = min(fitting, key=lambda run: _distance(run[0], group))
                best.append(group)
                open_to_it.remove(best)
            else:
                runs.append([group])
    if not among_runs and len(runs) > max(map(len, siblings), default=0):
        return _join(siblings, among_runs=True)
    return [
        run[0]
        if len(run) == 1
        else _Group(
            " + ".join(group.name for group in run[:_NAMES_SHOWN]),
            [log for group in run for log in group.logs],
            [log for group in run for log in group.shared],
        )
        for run in runs
    ]


def _distance(one: _Group, other: _Group) -> tuple[bool, float]:
    gap = abs(one.span.last - other.span.last) if one.span and other.span else float("inf")
    return one.label != other.label, min(gap, abs(one.modified - other.modified) + WIDEST_ZONES_SECONDS)


class Choice(NamedTuple):
    runs: tuple[RunChoice, ...] = ()
    left_out: frozenset[str] = frozenset()
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()


class RunChooser:
    """Opens the runs that the user named, or else the newest, and keeps to those while tailing."""

    def __init__(self) -> None:
        self._known: tuple[object, list[_Group]] = (None, [])

    def choose(
        self, logs: Mapping[str, Candidate], listed: Collection[str], resolved: Resolved, roots: Roots
    ) -> Choice:
        state = [(name, log.size > 0) for name, log in logs.items()]
        if state != self._known[0]:
            self._known = state, _split("", list(logs.values()))
        if len(self._known[1]) < 2:
            return Choice()
        runs = sorted(self._known[1], key=_recency, reverse=True)
        folders = tuple(f"{roots.name(folder)}/" for folder in resolved.folders)
        opened = [
            run
            for run in runs
            if any(log.name in listed or log.named or log.name.startswith(folders) for log in run.logs)
        ] or runs[:1]
        wanted = {log.name for run in opened for log in (*run.logs, *run.shared)}
        others = [run for run in runs if run not in opened]
        if len(opened) > 1:
            warning = Phrase(
                "These logs are from separate runs ({names}); open one at a time for a sure verdict",
                names=_list_names(opened),
            )
        else:
            warning = Phrase(
                "There are {count} runs here, and only {name} was read. Open another by its path: {others}",
                count=len(runs),
                name=opened[0].name,
                others=_list_names(others),
            )
        return Choice(
            tuple(
                RunChoice(name=run.name, paths=_paths(run, logs), modified=run.modified, opened=run in opened)
                for run in runs
            ),
            frozenset(logs.keys() - wanted),
            tuple(Skipped(run.name, Phrase("another run")) for run in others),
            (warning,),
        )


def _recency(run: _Group) -> tuple[float, float, float]:
    """Copying gives all files nearly the same time, and then the times in them decide."""
    return run.modified // SEPARATE_SECONDS, run.span.last if run.span else 0, run.modified


def _list_names(runs: Sequence[_Group]) -> str:
    return ", ".join(run.name for run in runs[:_NAMES_SHOWN]) + ", …" * (len(runs) > _NAMES_SHOWN)


def _paths(run: _Group, logs: Mapping[str, Candidate]) -> tuple[str, ...]:
    """The widest folders that hold nothing of another run, and the files that have no such folder."""
    own = {log.name for log in (*run.logs, *run.shared)}
    foreign = {log.folder for name, log in logs.items() if name not in own}
    foreign |= {
        "/".join(parts[:end]) for each in foreign for parts in [each.split("/")] for end in range(len(parts))
    }
    paths: dict[str, None] = {}
    for log in (*run.logs, *run.shared):
        path, folder = Path(log.path), log.folder
        while folder and folder not in foreign:
            path, folder = path.parent, folder.rpartition("/")[0]
        paths[str(path)] = None
    return tuple(paths)
