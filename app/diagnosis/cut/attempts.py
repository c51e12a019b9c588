"""Gather the runs of all files into attempts of the whole job."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from posixpath import dirname

from ...parsers.lines.clock import are_separate_runs
from ..observe.model import SeenLog, Track
from .restarts import find_restarts
from .rounds import FileRun, Round, line_up


@dataclass(frozen=True, kw_only=True, eq=False)
class Attempt:
    """One start of the job, on all its nodes."""

    logs: Sequence[SeenLog]
    """Each file's part in it."""
    nodes: Mapping[str, str]
    """A name for each file's node."""
    side_files: Sequence[SeenLog] = ()

    @cached_property
    def tracks(self) -> list[tuple[SeenLog, Track]]:
        return [(log, track) for log in self.logs for track in log.tracks]


def cut_log(log: SeenLog) -> list[FileRun]:
    """A file's runs, oldest first."""
    return [FileRun(part) for part in log.cut_at(find_restarts(log))]


def find_attempts(logs: Sequence[SeenLog], runs: Mapping[str, Sequence[FileRun]]) -> list[Attempt]:
    """Oldest first. Nodes are lined up from their last attempts, since their clocks may differ."""
    side_files = [log for log in logs if log.variables]
    logs = [log for log in logs if not log.is_side_file]
    nodes = _find_nodes(logs)
    by_node: defaultdict[str, list[Sequence[FileRun]]] = defaultdict(list)
    for log in logs:
        by_node[nodes[log.file]].append(runs[log.file])
    variables: defaultdict[str, list[Mapping[str, str]]] = defaultdict(list)
    for log in side_files:
        variables[log.place.folder].append(log.variables)
    whole = {log.file: log for log in logs}
    attempts = []
    for era in _eras([line_up(files, variables[node]) for node, files in by_node.items()]):
        for back in range(max(map(len, era)), 0, -1):
            parts = [run.log for rounds in era if back <= len(rounds) for run in rounds[-back].runs]
            attempts.append(
                Attempt(logs=_one_for_each_file(parts, whole), nodes=nodes, side_files=side_files)
            )
    return attempts or [Attempt(logs=(), nodes=nodes)]


def _find_nodes(logs: Sequence[SeenLog]) -> dict[str, str]:
    """A console belongs with the workers' files in or under its folder."""
    folders = dict.fromkeys(log.place.folder for log in logs if log.place.of_launcher)
    under: defaultdict[str, list[str]] = defaultdict(list)
    for folder in folders:
        above = folder
        while above != dirname(above):
            above = dirname(above)
            under[above].append(folder)
    nodes = {}
    for log in logs:
        near = [log.place.folder] if log.place.folder in folders else under.get(log.place.folder) or folders
        if len(near) == 1:
            nodes[log.file] = next(iter(near))
        else:
            nodes[log.file] = log.file if log.has_node_launcher else log.place.host or ""
    return nodes


def _eras(nodes: list[list[Round]]) -> list[list[list[Round]]]:
    """Folders of one job overlap in time, give or take a zone. Others hold earlier launches."""
    eras: list[list[list[Round]]] = [[]]
    start, end = math.inf, -math.inf
    for rounds in sorted(
        (each for each in nodes if each[-1].start < math.inf), key=lambda each: each[-1].start
    ):
        last = rounds[-1]
        is_a_start = any(run.shows_start_up or run.place.restart is not None for run in last.runs)
        if eras[-1] and is_a_start and are_separate_runs(last.start - end, last.start - start):
            eras.append([])
        if not eras[-1]:
            start = last.start
        eras[-1].append(rounds)
        end = max(end, last.end)
    eras[-1] += [rounds for rounds in nodes if rounds[-1].start == math.inf]
    return [era for era in eras if era]


def _one_for_each_file(parts: Sequence[SeenLog], whole: Mapping[str, SeenLog]) -> list[SeenLog]:
    """Runs of one file that have turned out to be of one attempt are joined again."""
    by_file: defaultdict[str, list[SeenLog]] = defaultdict(list)
    for part in sorted(parts, key=lambda each: (each.file, each.span.start)):
        by_file[part.file].append(part)
    return [
        own[0] if len(own) == 1 else whole[file].cut_at([own[0].span.start, own[-1].span.stop])[1]
        for file, own in by_file.items()
    ]
