"""The filters that the user saved under a name, and the texts that they want highlighted in every run."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..base.errors import InputError
from ..base.folders import data_folder
from ..base.language import say_refusal, tr
from ..base.phrases import Phrase
from ..base.textfiles import read_text, write_atomically
from ..config.stored_json import NewerVersionError, decode_stored, encode_stored
from ..index.search import SearchPattern, searcher_for
from .background import EventLoop
from .filters import Filter
from .listeners import Listeners
from .rows import Highlight

VERSION = 1
_COLOURS = (6, 2, 5, 4, 1)
"""Cyan, green, magenta, blue and red. Yellow is the search's."""


@dataclass(frozen=True)
class Highlighter:
    text: str
    is_regex: bool = False
    ignore_case: bool = False
    colour: int = _COLOURS[0]

    @property
    def pattern(self) -> SearchPattern:
        return SearchPattern(self.text, self.is_regex, self.ignore_case)

    def describe(self) -> str:
        return tr("Highlight: {text}", text=f"/{self.text}/" if self.is_regex else self.text)


@dataclass(frozen=True)
class FilterFile:
    """All that filters.json holds."""

    filter_sets: Mapping[str, tuple[Filter, ...]] = field(default_factory=dict)
    highlighters: tuple[Highlighter, ...] = ()


_Change = Callable[[FilterFile], FilterFile]


def _read(path: Path) -> FilterFile:
    """Raises InputError for a file that is damaged or newer, so that it is never overwritten."""
    if not os.path.lexists(path):
        return FilterFile()
    try:
        return decode_stored(read_text(path), FilterFile, VERSION)
    except ValueError as error:
        raise InputError(Phrase("{path} is damaged: {reason}", path=str(path), reason=str(error))) from None
    except NewerVersionError:
        raise InputError(
            Phrase("{path} is for a newer paddlelogview, so it is neither used nor changed", path=str(path))
        ) from None


class SavedFilters:
    """Keeps filters.json on a worker. Each change reads it anew, since another window may have written."""

    def __init__(self, loop: EventLoop) -> None:
        self.stored = FilterFile()
        self.highlights: tuple[Highlight, ...] = ()
        self.changed: Listeners[[]] = Listeners()
        self.message: Listeners[[str]] = Listeners()
        self._queue = loop.queue()
        self._changes: list[_Change] = []
        self._work()

    def describe_set(self, name: str) -> str:
        return f"{name}  —  {', '.join(each.describe() for each in self.stored.filter_sets[name])}"

    def save_set(self, name: str, filters: Sequence[Filter]) -> None:
        """Save filters under a name, in place of any that had it. Raises InputError for no name or filter."""
        if not (name := name.strip()):
            raise InputError(Phrase("Type a name"))
        if not filters:
            raise InputError(Phrase("There are no filters to save"))
        self._change(lambda old: replace(old, filter_sets={**old.filter_sets, name: tuple(filters)}))

    def remove_set(self, name: str) -> None:
        def remove(old: FilterFile) -> FilterFile:
            return replace(
                old, filter_sets={key: each for key, each in old.filter_sets.items() if key != name}
            )

        self._change(remove)

    def toggle_highlighter(self, pattern: SearchPattern | None) -> None:
        """Highlight a pattern in the colour that is least used, or stop highlighting it."""
        if pattern is None:
            self.message(tr("Select or search for the text to highlight"))
            return

        def toggle(old: FilterFile) -> FilterFile:
            others = tuple(each for each in old.highlighters if each.pattern != pattern)
            if others != old.highlighters:
                return replace(old, highlighters=others)
            colour = min(_COLOURS, key=[each.colour for each in others].count)
            return replace(old, highlighters=(*others, Highlighter(*pattern, colour)))

        self._change(toggle)

    def _change(self, change: _Change) -> None:
        self._changes.append(change)
        if not self._queue.busy:
            self._work()

    def _work(self) -> None:
        changes, self._changes = self._changes, []
        self._queue.submit(lambda _: _apply(changes), self._on_read, self._on_error)

    def _on_read(self, answer: tuple[FilterFile, tuple[Highlight, ...]]) -> None:
        self.stored, self.highlights = answer
        if self._changes:
            self._work()
        self.changed()

    def _on_error(self, error: Exception) -> None:
        self._changes.clear()
        self.message(say_refusal(error))


def _apply(changes: Sequence[_Change]) -> tuple[FilterFile, tuple[Highlight, ...]]:
    path = data_folder() / "filters.json"
    stored = _read(path)
    for change in changes:
        stored = change(stored)
    highlights = tuple(Highlight(searcher_for(each.pattern), each.colour % 8) for each in stored.highlighters)
    if changes:
        write_atomically(path, encode_stored(stored, VERSION))
    return stored, highlights
