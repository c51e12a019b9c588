"""Sort the logs below a folder into jobs, from the innermost folders outwards."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ..names import is_named_like_log
from .clues import JobLog, facts_in_name, is_named
from .parts import Part, Relation, began_together, lie_apart, relate

_COMPARED = 4
"""A part is compared with this many jobs that share each of its facts, and with as many neighbours."""
_LINKS = ("pod", "job", "output", "endpoint")


class _Sibling(NamedTuple):
    """A folder or a file, and the jobs found in it."""

    name: str
    label: str
    parts: Sequence[Part]


@dataclass(frozen=True)
class Grouper:
    split_unclear: bool
    """Whether parts that may be one job or two count as two."""
    typed: Collection[str] = ()
    """The names of the files and folders that the user gave one by one."""

    def group(self, logs: Sequence[JobLog], folder: str = "") -> list[Part]:
        """The jobs among the logs below `folder`, which is empty or ends in a slash."""
        below: dict[str, list[JobLog]] = defaultdict(list)
        loose: list[JobLog] = []
        for log in logs:
            child, slash, _ = log.name[len(folder) :].partition("/")
            (below[child] if slash else loose).append(log)
        in_folders = self._join(
            [
                _Sibling(folder + child, child, self.group(own, f"{folder}{child}/"))
                for child, own in below.items()
            ]
        )
        files, rank_files = _file_parts(loose)
        if len(in_folders) > 1:
            return _place([*files, *rank_files], in_folders)
        starts = [part for part in files if len(files) > 1 and self._may_be_a_job(part, bool(rank_files))]
        in_files = self._join([_Sibling(part.name, part.label, [part]) for part in starts])
        if len(in_files) > 1:
            others = set(files).difference(starts)
            return _place([*in_folders, *rank_files, *(part for part in files if part in others)], in_files)
        whole = Part(folder.rstrip("/"), logs)
        whole.unclear = [name for part in (*in_folders, *in_files) for name in part.unclear]
        return [whole]

    def _may_be_a_job(self, part: Part, beside_rank_files: bool) -> bool:
        if facts_in_name(part.logs[0].base_name)["output"]:
            return True
        if beside_rank_files or is_named("inner", part.label) or is_named("system", part.label):
            return False
        if is_named("setting", part.label) or self._is_typed(part.name):
            return True
        return part.facts.has_console or part.facts.is_whole

    def _is_typed(self, name: str) -> bool:
        return self.split_unclear and name in self.typed

    def _join(self, siblings: Sequence[_Sibling]) -> list[Part]:
        """Put together what the siblings hold of the same job."""
        if len(siblings) == 1:
            return list(siblings[0].parts)
        siblings = sorted(siblings, key=lambda sibling: -len(sibling.parts))
        least = Relation.UNOPPOSED if self.split_unclear else Relation.UNCLEAR
        if all(self._is_typed(sibling.name) for sibling in siblings):
            least = Relation.TOGETHER
        jobs = _Joiner(least).join(siblings)
        # Where some siblings are jobs, the others are hardly nodes.
        return (
            jobs if len(jobs) < 2 or least == Relation.TOGETHER else _Joiner(Relation.TOGETHER).join(siblings)
        )


class _Joiner:
    """Adds each part to the closest job so far, if their relation is at least `least`."""

    def __init__(self, least: Relation) -> None:
        self._least = least
        self._jobs: list[Part] = []
        self._origins: dict[Part, tuple[_Sibling, str]] = {}
        """For each job, the last sibling that gave it a part, and that part's label."""
        self._by_link: dict[tuple[str, str], list[Part]] = defaultdict(list)

    def join(self, siblings: Sequence[_Sibling]) -> list[Part]:
        for sibling in siblings:
            for part in sibling.parts:
                job = self._add(part, sibling)
                self._origins[job] = sibling, part.label
                for link in _links(part):
                    self._by_link[link].append(job)
        return self._jobs

    def _add(self, part: Part, sibling: _Sibling) -> Part:
        candidates = self._jobs[-_COMPARED:]
        if len(self._jobs) > _COMPARED:
            candidates += [job for link in _links(part) for job in self._by_link[link][-_COMPARED:]]
        relations = {
            job: relate(job, part, self._labels(job, part, sibling))
            for job in dict.fromkeys(candidates)
            if self._origins[job][0] is not sibling
        }
        fitting = [job for job, relation in relations.items() if relation >= self._least]
        if len(fitting) > 1:
            fitting.sort(
                key=lambda job: (-relations[job], job.label != part.label, _seconds_between(job, part))
            )
        if fitting:
            if relations[fitting[0]] == Relation.UNCLEAR:
                fitting[0].unclear += [fitting[0].name, part.name]
            fitting[0].take(part)
            return fitting[0]
        job = part.copy()
        for other, relation in relations.items():
            if relation == Relation.UNCLEAR and (len(self._jobs) == 1 or began_together(other, job)):
                job.unclear.append(other.name)
                other.unclear.append(job.name)
        self._jobs.append(job)
        return job

    def _labels(self, job: Part, part: Part, sibling: _Sibling) -> tuple[str, str]:
        """`n0/a` and `n1/a` go by the names of their nodes, but `n0/a` and `n1/b` by their own."""
        origin, label = self._origins[job]
        if label == part.label or len(origin.parts) == len(sibling.parts) == 1:
            return origin.label, sibling.label
        return label, part.label


def _links(part: Part) -> Iterator[tuple[str, str]]:
    yield "label", part.label
    if not is_named("inner", part.label):
        yield from ((name, value) for name in _LINKS for value in part.facts[name])


def _seconds_between(one: Part, other: Part) -> float:
    return abs(one.span.last - other.span.last) if one.span and other.span else float("inf")


def _file_parts(logs: Sequence[JobLog]) -> tuple[list[Part], list[Part]]:
    """A part for each log with its `.err` and its rotated files; and at most one for all ranks' files."""
    by_stem: dict[str, list[JobLog]] = defaultdict(list)
    of_ranks = []
    for log in logs:
        if is_named("rank_file", log.base_name):
            of_ranks.append(log)
        else:
            by_stem[min(facts_in_name(log.base_name)["output"], default=log.stem)].append(log)
    files = []
    for stem, own in by_stem.items():
        main = min(own, key=lambda log: ("err" in log.base_name.removeprefix(log.stem), len(log.name)))
        files.append(Part(main.name, own, label=main.stem or stem))
    return files, [Part(of_ranks[0].folder or of_ranks[0].name, of_ranks, label="log")] if of_ranks else []


def _place(strays: Sequence[Part], jobs: Sequence[Part]) -> list[Part]:
    """Give each stray part to the job that it belongs to. One that fits none, or several, stands alone."""
    by_link = defaultdict(list)
    for job in jobs if strays else ():
        for link in _links(job):
            by_link[link].append(job)
    alone = []
    for stray in strays:
        linked = dict.fromkeys(job for link in _links(stray) for job in by_link[link])
        owners = list(islice((job for job in linked or jobs if _may_own(job, stray, bool(linked))), 2))
        if len(owners) == 1:
            owners[0].take(stray, rename=False)
        elif stray.span or any(is_named_like_log(log.base_name) for log in stray.logs):
            stray.is_leftover = not stray.facts
            alone.append(stray)
    return [*jobs, *alone]


def _may_own(job: Part, stray: Part, linked: bool) -> bool:
    if job.facts.contradicts(stray.facts) or (job.facts.has_console and stray.facts.has_console):
        return False
    if linked:
        return True
    is_helper = is_named("beside", stray.label) or is_named("member", stray.label)
    return (
        bool(job.span and stray.span)
        and (is_helper or not job.facts.has_console)
        and not lie_apart(job, stray)
    )
