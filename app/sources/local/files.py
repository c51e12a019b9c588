"""The logs among the files, folders and patterns that a user names on this machine."""

import codecs
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ...base import limits
from ...base.errors import InputError
from ...base.phrases import Phrase
from ...base.plain_text import natural_order
from ...config.knowledge import launcher_file
from ...config.options import Options
from .. import triage
from ..jobs.choice import JobChooser
from ..listing import Listing, LogFile, Skipped
from ..names import is_named_like_log
from .candidates import Candidate
from .converting import Converter
from .families import find_glog_copies, find_rotated
from .roots import Resolved, Roots, name_members
from .walking import Rota, Tree, Walker

_FILES_PER_TURN = 128
_FEW_ROOTS, _RESOLVE_SECONDS = 64, 10.0
_SKIPPED_ALIKE = 20


@dataclass
class _Remarks:
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    archives: list[Path] = field(default_factory=list)

    def cannot_read(self, name: str, reason: str, belongs_to_run: bool) -> None:
        self.skipped.append(Skipped(name, reason))
        self.warnings.append(Phrase("{name} was not read: {reason}", name=name, reason=reason))
        if belongs_to_run:
            self.gaps.append(name)


class LocalFiles:
    """Lists the logs. Use it from one thread. Copies go below `spool_folder`, which the caller removes."""

    def __init__(
        self,
        paths: Sequence[str],
        options: Options,
        spool_folder: Callable[[], Path],
        *,
        unpacked: Mapping[Path, Path] | None = None,
        required: bool = True,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """Raises InputError if there are `paths`, none opens, and no other source makes up for it.

        The caller may go on adding to `unpacked` the folders into which it has unpacked `Listing.archives`.
        """
        self.encoding = codec_name(options.encoding)
        self._clock = clock
        self._roots = Roots(paths)
        self._walker = Walker(clock)
        self._new_converter = partial(Converter, spool_folder, options.repair_pastes)
        self._converter = self._new_converter()
        self._provisional = True
        """The archives that were there from the start may yet give older parts of logs, or newer runs."""
        self._chooser = JobChooser(options.one_job)
        self._rota = Rota[Candidate]()
        self._resolved, self._resolved_at = self._roots.resolve(), clock()
        self._unpacked = {} if unpacked is None else unpacked
        self._walked: dict[Path, Path] = {}
        self._candidates: dict[str, Candidate] = {}
        self._polled: list[Candidate] = []
        self._name_remarks = _Remarks()
        self._listed: dict[str, LogFile] = {}
        self._listing: Listing | None = None
        if required and paths and not self._resolved.folders:
            listing = self.refresh()
            if not listing.files and not listing.archives:
                raise InputError("; ".join(listing.warnings))

    def refresh(self) -> Listing:
        """The same object again while nothing has changed."""
        moved = self._resolve() | self._walker.changed() | (self._walked != self._unpacked)
        if self._walked != self._unpacked and self._provisional:
            self._listed, self._converter = {}, self._new_converter()
        if moved or self._listing is None:
            self._walked = dict(self._unpacked)
            self._gather(self._walker.walk([*self._resolved.folders, *map(str, self._walked.values())]))
        changed = sum(each.examine() for each in self._rota.take(self._polled, _FILES_PER_TURN))
        if self._converter.update() or moved or changed or self._listing is None:
            listing = self._list()
            if listing != self._listing or self._listing is None:
                self._listing = listing
            self._provisional &= not self._walked.keys() >= set(listing.archives)
        return self._listing

    def _resolve(self) -> bool:
        before = self._resolved
        many = len(before.folders) + len(before.files) > _FEW_ROOTS
        if not many or self._clock() - self._resolved_at > _RESOLVE_SECONDS:
            self._resolved, self._resolved_at = self._roots.resolve(), self._clock()
        return self._resolved != before

    def _gather(self, tree: Tree) -> None:
        """Sort out by name, and look into the files that remain."""
        remarks = self._name_remarks = _remarks_on_folders(tree, self._resolved, self._roots)
        named = set(self._resolved.files)
        links = tree.files | {path: os.path.islink(path) for path in named}  # noqa: PTH114
        names, doubles = name_members(links, self._walked, self._roots)
        for path in doubles:
            remarks.skipped.append(
                Skipped(names.pop(path), Phrase("an archive's copy of a file that is here"))
            )
        kept, unpacked = [], set(map(str, self._walked))
        doubtful = triage.worth_a_look(names.values())
        for path, name in names.items():
            reason = triage.name_reason(name.rpartition("/")[2])
            if path in unpacked or (reason is triage.ARCHIVE and os.path.isfile(path)):  # noqa: PTH113
                remarks.archives.append(Path(path))
            elif reason and path not in named and name not in doubtful:
                remarks.skipped.append(Skipped(name, reason))
            else:
                kept.append(path)
        for link, target in _find_second_names(kept, links).items():
            reason = Phrase("a link to {name}", name=names[target])
            remarks.skipped.append(Skipped(names.pop(link), reason))
        kept = [path for path in kept if path in names]
        if len(kept) > limits.LOG_FILES:
            kept.sort(key=lambda path: (not is_named_like_log(names[path]), natural_order(names[path])))
            reason = Phrase("more than {limit} files; open a folder further down", limit=limits.LOG_FILES)
            remarks.cannot_read(f"{names[kept[limits.LOG_FILES]]} …", reason, belongs_to_run=True)
            del kept[limits.LOG_FILES :]
        known, self._candidates = self._candidates, {}
        among = sum(path in named or names[path] not in doubtful for path in kept)
        for path in sorted(kept, key=lambda path: natural_order(names[path])):
            name = names[path]
            while name in self._candidates:
                name += "~"
            if name in known and known[name].path == path:
                self._candidates[name] = known[name]
            else:
                self._candidates[name] = Candidate(
                    path, name, named=path in named, among=among, encoding=self.encoding
                )
        self._polled = list(self._candidates.values())
        remarks.skipped = _summarise(remarks.skipped)

    def _list(self) -> Listing:
        remarks = _Remarks(*map(list, vars(self._name_remarks).values()))
        logs = self._sort_out(remarks)
        renamed = self._converter.follow_renames(
            log for name, log in logs.items() if name not in self._listed
        )
        if renamed:
            logs = {name: log for name, log in logs.items() if Path(log.path) not in renamed}
        for name, problem in self._converter.problems.items():
            if name not in remarks.gaps:
                remarks.cannot_read(name, problem, belongs_to_run=True)
        for name, fuller in find_glog_copies(logs.values()).items():
            if name not in self._listed:
                remarks.skipped.append(Skipped(logs.pop(name).name, Phrase("repeats {name}", name=fuller)))
        rotated = find_rotated(logs, self._listed)
        typed = map(self._roots.name, (*self._resolved.folders, *self._resolved.files))
        choice = self._chooser.choose(logs, self._listed, typed)
        remarks.warnings += choice.warnings
        remarks.skipped += choice.skipped
        left_out = choice.left_out | {part.name for parts in rotated.values() for part in parts}
        files = []
        for name, log in logs.items():
            if name not in left_out and (file := self._make_file(log, rotated.get(name, ()), remarks)):
                files.append(file)
        self._listed |= {file.name: file for file in files}
        remarks.warnings += _warn_of_garbled(
            [log for name, log in logs.items() if name not in choice.left_out]
        )
        if not files and not remarks.archives and not remarks.warnings and remarks.skipped:
            remarks.warnings.append(
                Phrase("No file here looks like a log. To read one anyway, open it by its own name.")
            )
        return Listing(
            files=(*files, *_environment_files(logs)),
            skipped=tuple(_summarise(remarks.skipped)),
            warnings=tuple(remarks.warnings),
            gaps=tuple(remarks.gaps),
            roots=self._roots.paths,
            watch_folders=tuple(map(Path, self._roots.homes)),
            archives=tuple(sorted(remarks.archives, key=lambda archive: natural_order(str(archive)))),
            runs=choice.runs,
        )

    def _sort_out(self, remarks: _Remarks) -> dict[str, Candidate]:
        logs = {}
        for name, each in self._candidates.items():
            reason, problem = each.finding.reason, each.finding.problem
            like_log = is_named_like_log(each.base_name)
            if each.is_log:
                logs[name] = each
            elif reason is triage.ARCHIVE:
                remarks.archives.append(Path(each.path))
            elif problem:
                remarks.cannot_read(name, problem, like_log or each.named)
            elif reason is triage.BINARY and (each.named or like_log):
                why = Phrase("a binary file, or text in an encoding that --encoding must name")
                remarks.cannot_read(name, why, like_log)
            elif reason and each.named:
                remarks.cannot_read(name, reason, like_log)
            elif reason:
                remarks.skipped.append(Skipped(name, reason))
        return logs

    def _make_file(self, log: Candidate, parts: Sequence[Candidate], remarks: _Remarks) -> LogFile | None:
        file = self._converter.readable(log, [part for part in parts if part.size])
        if log.name in self._converter.warnings:
            remarks.warnings.append(self._converter.warnings[log.name])
        if log.name in self._converter.failed:
            remarks.gaps.append(log.name)
        known = self._listed.get(log.name)
        # The reader follows later rotations by itself.
        return replace(file, rotated=known.rotated) if file and known and known.path == file.path else file


def codec_name(name: str | None) -> str | None:
    """Python's name for the encoding that a user typed. Raises InputError if there is none."""
    if name is None:
        return None
    try:
        encoding = codecs.lookup(name.strip()).name
        b"\xff".decode(encoding, errors="replace")
    except (LookupError, ValueError):
        raise InputError(f"{name}: no such encoding; try utf-8, gb18030, utf-16 or latin-1") from None
    return "utf-8" if encoding == "utf-8-sig" else encoding


def _warn_of_garbled(logs: Sequence[Candidate]) -> list[str]:
    """One warning for all the logs that do not decode cleanly."""
    garbled = [log for log in logs if log.finding.garbled]
    if not garbled:
        return []
    return [
        Phrase(
            "{names}: some bytes are not {encoding} text, so lines may be garbled. "
            "If the log has another encoding, name it with --encoding",
            names=garbled[0].name + (f" (+{len(garbled) - 1})" if garbled[1:] else ""),
            encoding=garbled[0].finding.layout.encoding.upper(),
        )
    ]


def _remarks_on_folders(tree: Tree, resolved: Resolved, roots: Roots) -> _Remarks:
    skipped = [Skipped(f"{roots.name(path)}/", reason) for path, reason in tree.skipped.items()]
    remarks = _Remarks(skipped, list(resolved.missing))
    for path, problem in tree.unreadable.items():
        remarks.cannot_read(f"{roots.name(path)}/", problem, not path.endswith("lost+found"))
    if tree.cut_short:
        remarks.warnings.append(
            Phrase(
                "The search stopped at {entries} files or {depth} levels; open a folder further down",
                entries=limits.FOLDER_ENTRIES,
                depth=limits.FOLDER_DEPTH,
            )
        )
    return remarks


def _find_second_names(paths: Sequence[str], links: Mapping[str, bool]) -> dict[str, str]:
    """The links that lead to another of the paths, such as glog's `train.INFO`."""
    linked = [path for path in paths if links.get(path)]
    if not linked:
        return {}
    first_names = {os.path.realpath(path): path for path in paths if not links.get(path)}
    targets = {link: first_names.setdefault(os.path.realpath(link), link) for link in linked}
    return {link: target for link, target in targets.items() if target != link}


def _environment_files(logs: Mapping[str, Candidate]) -> Iterable[LogFile]:
    """A worker's log that is named alone still needs its companion to say which rank it is."""
    for log in logs.values():
        if log.named and (known := launcher_file(log.base_name)) and known.companion:
            name = log.name.removesuffix(log.base_name) + known.companion
            path = Path(log.path).with_name(known.companion)
            if name not in logs and os.path.isfile(path) and os.access(path, os.R_OK):  # noqa: PTH113
                yield LogFile(name=name, path=path, side_file=True)


def _summarise(skipped: Iterable[Skipped]) -> list[Skipped]:
    """A folder of ten thousand images is one entry."""
    alike: dict[tuple[str, str], list[Skipped]] = defaultdict(list)
    for each in skipped:
        alike[each.name[: each.name.rfind("/", 0, -1) + 1], each.reason].append(each)
    entries = []
    for (folder, reason), group in alike.items():
        if len(group) > _SKIPPED_ALIKE:
            group = [
                Skipped(f"{folder}*", Phrase("{reason} ({count} files)", reason=reason, count=len(group)))
            ]
        entries += group
    return sorted(entries, key=lambda each: natural_order(each.name))
