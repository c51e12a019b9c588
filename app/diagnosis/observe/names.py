"""What files' names, and a launcher's side files, say about who wrote the logs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from posixpath import dirname

from ...parsers.events.launchers import Launcher, NamedFile
from ...parsers.events.model import read_field
from ...parsers.lines.excerpt import Excerpt
from .model import Place, SeenLog

_VARIABLE = re.compile(r'\s*"?(\w{1,80})(?:=|": ")([^\s"]{1,200})')
_ENDPOINT = re.compile(r"[\w.-]+:\d{2,5}\b")
_NUMBER = re.compile(r"([0-9]{1,9})")
_OF_A_WORKER = re.compile(r"(?i)(?:worker|trainer|gpu|card|device|proc(?:ess)?|task)[._-]?$")
_OF_SOMETHING_ELSE = re.compile(
    r"(?i)(?:run|exp\w*|job|trial|version|seed|sweep|fold|split|epoch|step|iter|stage|phase|round|attempt|try|part"
    r"|day|test|eval|lr|bs|batch|model|layer|config|server|ps|(?<![a-z])v|\d\.)[._=-]?$"
)
"""Words before a number that counts anything but a job's workers."""


def place_of(excerpt: Excerpt, named: NamedFile | None) -> Place:
    if named is None:
        return Place(folder=dirname(excerpt.file), host=excerpt.host)
    fields = named.fields
    node_rank, label = read_field(fields, "node_rank"), fields.get("label")
    return Place(
        folder=named.folder if node_rank is None else f"{named.folder}/node {node_rank}".lstrip("/"),
        rank=read_field(fields, "rank"),
        local_rank=read_field(fields, "local_rank"),
        node_rank=node_rank,
        pid=read_field(fields, "pid"),
        host=fields.get("host") or excerpt.host,
        label=label and f"{label} {read_field(fields, 'number') or 0}",
        job=fields.get("job"),
        restart=read_field(fields, "restart"),
    )


def read_variables(excerpt: Excerpt, named: NamedFile, launchers: Iterable[Launcher]) -> dict[str, str]:
    """What a side file says of the latest start. Only the variables that a launcher lists are taken."""
    if named.holds == "endpoints":
        endpoints = [found for line in excerpt.lines for found in _ENDPOINT.findall(line.body[:10_000])]
        return {"world": str(len(endpoints))} if endpoints else {}
    if named.holds != "environment":
        return {}
    meanings = {name: key for each in launchers for key, names in each.variables.items() for name in names}
    settings = filter(None, (_VARIABLE.match(line.body) for line in excerpt.lines))
    return {meanings[found[1]]: found[2] for found in settings if found[1] in meanings}


def rank_numbered_files(logs: Sequence[SeenLog]) -> list[SeenLog]:
    """Take files whose names differ only in one number, counted from 0, for the ranks of a job."""
    families: defaultdict[tuple[str, ...], list[tuple[SeenLog, list[str]]]] = defaultdict(list)
    for log in logs:
        if not (log.place.one_process or log.is_side_file):
            parts = _NUMBER.split(log.file)
            families[tuple(parts[::2])].append((log, parts[1::2]))
    ranks: dict[str, int] = {}
    for words, family in families.items():
        ranks |= _ranks_in(words, family)
    for file, rank in [*ranks.items()]:
        # Some programs leave the number off rank 0's file.
        if rank == 1 and file.endswith(".1") and file.removesuffix("1") + "0" not in ranks:
            ranks[file.removesuffix(".1")] = 0
    return [
        replace(log, place=replace(log.place, rank=ranks[log.file], inferred=True))
        if log.file in ranks
        else log
        for log in logs
    ]


def _ranks_in(words: Sequence[str], family: Sequence[tuple[SeenLog, list[str]]]) -> dict[str, int]:
    varying = [at for at in range(len(words) - 1) if len({numbers[at] for _, numbers in family}) > 1]
    columns = {tuple(numbers[at] for _, numbers in family) for at in varying}
    if len(columns) != 1 or not all(_is_one_writer(log) for log, _ in family):
        return {}
    numbers, word = [*map(int, columns.pop())], words[varying[0]]
    is_suffix = word.endswith(".") and not words[-1]
    begins_well = min(numbers) == 0 or _OF_A_WORKER.search(word) or (is_suffix and min(numbers) == 1)
    if _OF_SOMETHING_ELSE.search(word) or not begins_well or max(numbers) >= 2 * len(numbers):
        return {}
    return {log.file: number for (log, _), number in zip(family, numbers, strict=True)}


def _is_one_writer(log: SeenLog) -> bool:
    """Whether nothing in a file shows that it is a node's or a whole job's."""
    if any(claim.launcher and not claim.launcher.runs_one_command for claim in log.claims):
        return False
    tags = [track.origin.tag for track in log.tracks]
    ranks = {tag.rank for tag in tags} | {step.speaker for track in log.tracks for step in track.steps}
    return len(ranks - {None}) <= 1 and len({tag.local_rank for tag in tags} - {None}) <= 1
