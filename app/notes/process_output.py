"""What each process printed anywhere in the judged attempt: a rule's context, and its missing lines."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ..diagnosis.model import Identity
from ..parsers.lines.line import Line
from .patterns import TextIndex
from .sites import MatchSite, MatchSites

Patterns = tuple[str, ...]


class PrintedLine(NamedTuple):
    number: int
    file: str
    identity: Identity
    tid: int | None
    pattern: str


def _may_be_same(one: Identity, other: Identity) -> bool:
    return all(a is None or b is None or a == b for a, b in ((one.rank, other.rank), (one.pid, other.pid)))


class ProcessOutput:
    def __init__(self, sites: MatchSites) -> None:
        self._sites = sites
        self._printed: dict[Patterns, dict[object, list[PrintedLine]]] = {}

    @cached_property
    def texts(self) -> TextIndex:
        return TextIndex(line.message for excerpt in self._sites.excerpts for line in excerpt.lines)

    def find(self, patterns: Patterns) -> Iterator[tuple[str, Line, str]]:
        """Each line that holds a pattern, with its file and that pattern."""
        found = self.texts.find(patterns)
        for excerpt in self._sites.excerpts if found else ():
            yield from (
                (excerpt.file, line, found[line.message]) for line in excerpt.lines if line.message in found
            )

    @cached_property
    def rank_threads(self) -> set[tuple[str, str]]:
        """A main thread's glog id is its PID. By file, since PIDs repeat from host to host."""
        return {
            (excerpt.file, str(line.prefix.tid))
            for excerpt in self._sites.excerpts
            for line in excerpt.lines
            if line.prefix.tid and not self._sites.identify(excerpt.file, line).label
        }

    def nearest(self, patterns: Patterns, site: MatchSite) -> PrintedLine | None:
        return next(self._of_process(patterns, site), None)

    def has_line(
        self, patterns: Patterns, site: MatchSite, since: PrintedLine | None, context: Patterns
    ) -> bool:
        """Did the process print a pattern after `since`, its line of `context`? When in doubt, yes."""
        for line in self._of_process(patterns, site):
            if since is None or line.file != since.file:
                return True
            # On a shared console, an id that printed the context for itself is another process.
            is_other = line.tid != since.tid and (line.file, line.tid) in self._by_writer(context)
            if line.number >= since.number and not is_other:
                return True
        return False

    def _by_writer(self, patterns: Patterns) -> dict[object, list[PrintedLine]]:
        """By rank, by file, and by file and glog id."""
        if patterns not in self._printed:
            found = [
                PrintedLine(line.number, file, self._sites.identify(file, line), line.prefix.tid, pattern)
                for file, line, pattern in self.find(patterns)
            ]
            by_writer = self._printed[patterns] = {}
            for each in sorted(found, key=lambda each: each.number):
                rank = (each.file, "no rank") if each.identity.rank is None else each.identity.rank
                for writer in (rank, each.file, *([(each.file, each.tid)] if each.tid else [])):
                    by_writer.setdefault(writer, []).append(each)
        return self._printed[patterns]

    def _of_process(self, patterns: Patterns, site: MatchSite) -> Iterator[PrintedLine]:
        """Find the lines of a site's process: the surest first, and of those, the last before the site."""
        by_writer, identity = self._by_writer(patterns), site.identity
        in_file = site.file if identity.rank is None else (site.file, "no rank")
        for writer in ((site.file, identity.pid), identity.rank, in_file):
            lines = by_writer.get(writer, [])
            cut = bisect_right(lines, site.line, key=lambda each: each.number)
            for line in (*reversed(lines[:cut]), *lines[cut:]):
                if _may_be_same(line.identity, identity):
                    yield line
