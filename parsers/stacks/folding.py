"""Decide which frames of a stack matter, by the classes of `resources/noise.toml`."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

from ..lines.guarded import GuardedPattern
from .model import Frame, Language, Segment, Stack
from .symbols import UNKNOWN

_LONGEST_CYCLE, _DEEPEST_WAIT = 8, 64
REPEATED = "repeated"
_COMPILED_CODE = re.compile(r"\.(?:so[.\d]*|dylib|dll|pyd|(?:c|cc|cpp|cu|h|hpp):\d+)$")


@dataclass(frozen=True, kw_only=True)
class FrameClass:
    name: str = "noise"
    native: str | None = None
    """Searched for in a native frame's symbol."""
    python: str | None = None
    """Searched for in a Python frame's `path:line function`."""
    source: str | None = None
    """Searched for in the source of a traceback's last frame, and in the line that announces an error."""
    keep_innermost: bool = False
    """Such a frame stays on view if the trouble arose in it."""
    weak: bool = False
    """A collective's class whose frames do much else besides waiting for other ranks."""
    guarded: bool = False
    """A user wrote it, so it may take too long."""

    @cached_property
    def compiled(self) -> dict[str, re.Pattern[str] | GuardedPattern[str]]:
        sources = {"native": self.native, "python": self.python, "source": self.source}
        compile_ = GuardedPattern if self.guarded else re.compile
        return {name: compile_(source, re.VERBOSE) for name, source in sources.items() if source}

    def holds(self, frame: Frame, language: Language) -> bool:
        if language == "python" and _COMPILED_CODE.search(frame.location):
            language = "native"  # `py-spy dump --native` mixes the two.
        path = frame.location.replace("\\", "/")
        return self.finds(language, frame.symbol if language == "native" else f"{path} {frame.symbol}")

    def finds(self, key: str, text: str) -> bool:
        pattern = self.compiled.get(key)
        return bool(pattern and pattern.search(text))


class Folder:
    """Folds stacks, and tells the user's own frames and those of collectives."""

    def __init__(self, noise: Sequence[FrameClass], collectives: Sequence[FrameClass]) -> None:
        self.noise = tuple(noise)
        self.collectives = tuple(collectives)
        self._noise_class = lru_cache(maxsize=100_000)(partial(_first_class, self.noise))
        self._collective_class = lru_cache(maxsize=100_000)(partial(_first_class, self.collectives))
        self._source_class = lru_cache(maxsize=4096)(partial(_first_named, self.collectives))

    def waits_in(self, stack: Stack) -> FrameClass | None:
        """The class of the collective that a thread is inside, at any depth."""
        return self._firmest(stack.frames[:_DEEPEST_WAIT], stack.language)

    def raised_in(self, stack: Stack) -> FrameClass | None:
        """The class of the collective that an error came out of. One that called the user back is none."""
        if stack.language == "native":
            return self.waits_in(stack)
        inner = list(itertools.takewhile(lambda frame: not self.is_own(frame), stack.frames[:_DEEPEST_WAIT]))
        calls = (frame.text.partition("\n")[2] for frame in stack.frames[: len(inner) + 1][-1:])
        return self._firmest(inner, "python") or self.announced_by(next(calls, ""))

    def announced_by(self, text: str) -> FrameClass | None:
        """The class of the collective that a line of source, or a logger's line, names."""
        return self._source_class(text[:1000])

    def is_own(self, frame: Frame, language: Language = "python") -> bool:
        """Whether no class of noise holds the frame."""
        return self._classify(frame, language) is None

    def is_telling(self, frame: Frame, language: Language) -> bool:
        """Whether the trouble can have arisen in the frame, as it cannot in a signal handler."""
        found = self._classify(frame, language)
        return found is None or found.keep_innermost

    def _firmest(self, frames: Sequence[Frame], language: Language) -> FrameClass | None:
        classes = (self._collective_class(frame.symbol, frame.location, language) for frame in frames)
        return min(filter(None, classes), key=lambda each: each.weak, default=None)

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
        return self._noise_class(frame.symbol, frame.location if language == "python" else "", language)


def _first_class(
    classes: Sequence[FrameClass], symbol: str, location: str, language: Language
) -> FrameClass | None:
    frame = Frame(symbol, location)
    return next((each for each in classes if each.holds(frame, language)), None)


def _first_named(classes: Sequence[FrameClass], source: str) -> FrameClass | None:
    return next((each for each in classes if each.finds("source", source)), None)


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
