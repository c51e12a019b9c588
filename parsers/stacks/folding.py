"""Decide which frames of a stack matter, by the classes of `resources/noise.toml`."""

import itertools
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..lines.formats import FormatError
from .model import Frame, Language, Segment, Stack
from .symbols import UNKNOWN

_LONGEST_CYCLE = 8
REPEATED = "repeated"
_COMPILED_CODE = re.compile(r"\.(?:so[.\d]*|dylib|dll|pyd|(?:c|cc|cpp|cu|h|hpp):\d+)$")


@dataclass(frozen=True)
class FrameClass:
    name: str
    native: str | None
    """Searched for in a native frame's symbol."""
    python: str | None
    """Searched for in a Python frame's `path:line function`."""
    keep_innermost: bool
    """Such a frame stays on view if the trouble arose in it."""

    @cached_property
    def compiled(self) -> dict[str, re.Pattern[str]]:
        sources = {"native": self.native, "python": self.python}
        return {language: re.compile(source, re.VERBOSE) for language, source in sources.items() if source}

    def holds(self, frame: Frame, language: Language) -> bool:
        if language == "python" and _COMPILED_CODE.search(frame.location):
            language = "native"  # `py-spy dump --native` mixes the two.
        pattern = self.compiled.get(language)
        path = frame.location.replace("\\", "/")
        return bool(
            pattern and pattern.search(frame.symbol if language == "native" else f"{path} {frame.symbol}")
        )


def build_frame_class(table: Mapping[str, Any]) -> FrameClass:
    native, python = table.get("native"), table.get("python")
    if not (native or python) or not isinstance(native, str | None) or not isinstance(python, str | None):
        raise FormatError(f"{table.get('name')!r} needs `native` or `python`, written as a string")
    return FrameClass(
        str(table.get("name", "noise")).strip(), native, python, bool(table.get("keep_innermost"))
    )


class Folder:
    def __init__(self, noise: Sequence[FrameClass], collectives: Sequence[FrameClass]) -> None:
        self.noise = tuple(noise)
        self.collectives = tuple(collectives)
        self._classes: dict[tuple[str, str], FrameClass | None] = {}

    def in_collective(self, stack: Stack) -> bool:
        """Whether the thread waits for other ranks."""
        return any(
            each.holds(frame, stack.language) for frame in stack.frames[:64] for each in self.collectives
        )

    def fold(self, frames: Sequence[Frame], language: Language) -> Stack:
        """`frames` are innermost first."""
        classes = [self._classify(frame, language) for frame in frames]
        labels = [each.name if each else None for each in classes]
        telling = (place for place, each in enumerate(classes) if each is None or each.keep_innermost)
        named = (place for place, frame in enumerate(frames) if frame.symbol != UNKNOWN)
        if (innermost := next(telling, next(named, None))) is not None:
            labels[innermost] = None
        _fold_cycles(frames, labels)
        segments = []
        for shown, run in itertools.groupby(zip(frames, labels, strict=True), lambda pair: pair[1] is None):
            members, names = zip(*run, strict=True)
            segments.append(Segment(members, None if shown else Counter(names).most_common(1)[0][0]))
        return Stack(language, tuple(segments))

    def _classify(self, frame: Frame, language: Language) -> FrameClass | None:
        key = frame.symbol, frame.location if language == "python" else ""
        if key not in self._classes:
            if len(self._classes) > 100_000:
                self._classes.clear()
            self._classes[key] = next((each for each in self.noise if each.holds(frame, language)), None)
        return self._classes[key]


def _fold_cycles(frames: Sequence[Frame], labels: list[str | None]) -> None:
    """Of a recursion, one turn stays on view."""
    places = [place for place, label in enumerate(labels) if label is None]
    keys = [(frames[place].symbol, frames[place].location) for place in places]
    start = 0
    while start < len(keys):
        for period in range(1, _LONGEST_CYCLE + 1):
            end = start + period
            while end < len(keys) and keys[end] == keys[end - period]:
                end += 1
            if end - start >= 2 * period:
                for place in range(places[start + period], places[end - 1] + 1):
                    labels[place] = REPEATED
                start = end - 1
                break
        start += 1
