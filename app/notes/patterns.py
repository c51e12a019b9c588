"""The patterns of a note. They are text with wildcards, and none can run away."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from ..parsers.stacks.model import Frame

_WILDCARD = re.compile(r" ?(?:…|\.\.\.) ?")
_TEMPLATE = re.compile(r"<[^<>]*>")
_PRINTED_AS_TYPED = re.compile(r"[^`*\s]+(?: [^`*\s]+)*")


def normalise(text: str) -> str:
    """Drop what pasting damages. A redrawn progress bar's `\\r` counts as a line break."""
    text = text.replace("`", "").replace("*", "").replace("\r", "\n")
    if "\n" in text:
        return "\n".join(" ".join(part.split()) for part in text.split("\n"))
    return " ".join(text.split())


def text_pieces(source: str) -> list[str]:
    """Give the texts between a pattern's wildcards."""
    return [piece for piece in _WILDCARD.split(source.removeprefix("^").removesuffix("$")) if piece]


def _in_order(expressions: Iterable[str]) -> str:
    """Join expressions so that each is found after the last. Atomic groups never backtrack."""
    return "".join(f"(?>.*?{each})" for each in expressions)


@cache
def _text_expression(source: str) -> re.Pattern[str]:
    # "signal 1" is not in "signal 15".
    pieces = [re.escape(each) + r"(?!\d)" * each[-1].isdigit() for each in text_pieces(normalise(source))]
    pieces[0] = "^" * source.startswith("^") + pieces[0]
    pieces[-1] += "$" * source.endswith("$")
    return re.compile("^" + _in_order(pieces), re.MULTILINE)


def text_fits(source: str, text: str) -> bool:
    return _text_expression(source).search(normalise(text)) is not None


@cache
def marker_text(source: str) -> str:
    """The longest part of a pattern that a line holds exactly, pasted or not."""
    parts: list[str] = _PRINTED_AS_TYPED.findall("\n".join(text_pieces(source)))
    return max(parts, key=len)


class TextIndex:
    """Many lines, searched as one string. Equal lines are looked at once."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = list(dict.fromkeys(texts))
        self._joined = "\n".join(self._texts)
        self._ends = list(accumulate(len(text) + 1 for text in self._texts))
        self._found: dict[tuple[str, ...], dict[str, str]] = {}

    def find(self, sources: tuple[str, ...]) -> dict[str, str]:
        """Each text that holds one of these patterns, with the first that it holds."""
        if sources not in self._found:
            found = self._found[sources] = {}
            for source in sources:
                # One word is the same in a line whatever its spacing.
                needle, at = max(marker_text(source).split(), key=len), 0
                while (at := self._joined.find(needle, at)) >= 0:
                    place = bisect_right(self._ends, at)
                    if text_fits(source, self._texts[place]):
                        found.setdefault(self._texts[place], source)
                    at = self._ends[place]
        return self._found[sources]


def bare_symbol(symbol: str) -> str:
    """Drop template arguments, which vary by build and which pasting eats. `<module>` has none."""
    while symbol.find("<") > 0 and (shorter := _TEMPLATE.sub("", symbol)) != symbol:
        symbol = shorter
    return symbol


@cache
def _names_expression(*pieces: str) -> re.Pattern[str]:
    """Find the pieces in order, as whole names. An empty first or last piece is a wildcard."""
    escaped = [re.escape(piece) for piece in pieces]
    escaped[0] = r"(?<!\w)" * bool(re.match(r"\w", pieces[0])) + escaped[0]
    escaped[-1] += r"(?!\w)" * bool(re.match(r"\w", pieces[-1][-1:]))
    return re.compile(_in_order(escaped))


class FrameName(NamedTuple):
    """One alternative of a frame pattern: `Class::Method`, `function in file.py` or `in file.py`."""

    pieces: tuple[str, ...]
    file_pieces: tuple[str, ...]

    @property
    def needle(self) -> str:
        """A word that the frame holds, mangled or not."""
        words = re.findall(r"\w+", " ".join((*self.pieces, *self.file_pieces)))
        return max(words, key=len, default="")

    def fits(self, symbol: str, location: str) -> bool:
        if not _names_expression(*self.file_pieces).match(location.replace("\\", "/")):
            return False
        if _names_expression(*self.pieces).match(bare_symbol(symbol)):
            return True
        # A symbol that was cut short or lost its underscore could not be demangled.
        names = [f"{len(name)}{name}" for piece in self.pieces for name in piece.split("::") if name]
        is_mangled = symbol.lstrip("_").startswith("Z") and "::" not in symbol
        return is_mangled and bool(_names_expression("", *names, "").match(symbol))


def _demangle(name: str) -> str:
    import pycxxfilt

    try:
        return pycxxfilt.demangle(name) or name
    except ValueError:
        return name


@cache
def frame_names(source: str) -> tuple[FrameName, ...]:
    names = []
    for alternative in " ".join(source.split()).split("|"):
        symbol, _, file = (part.strip() for part in f" {alternative}".partition(" in "))
        symbol = bare_symbol(_demangle(symbol) if symbol.startswith("_Z") else symbol)
        if not symbol.startswith("(") and "operator()" not in symbol:
            symbol = symbol.partition("(")[0]
        names.append(FrameName(tuple(_WILDCARD.split(symbol)), tuple(_WILDCARD.split(file))))
    return tuple(names)


def frame_fits(source: str, frame: Frame) -> bool:
    return any(name.fits(frame.symbol, frame.location) for name in frame_names(source))


def find_frames(sources: Sequence[str], frames: Sequence[Frame], adjacent: bool) -> tuple[int, ...]:
    """The places of frames that fit these patterns in order, or nothing."""
    if adjacent:
        for start in range(len(frames) - len(sources) + 1):
            if all(frame_fits(source, frames[start + step]) for step, source in enumerate(sources)):
                return tuple(range(start, start + len(sources)))
        return ()
    places: list[int] = []
    for place, frame in enumerate(frames):
        if frame_fits(sources[len(places)], frame):
            places.append(place)
            if len(places) == len(sources):
                return tuple(places)
    return ()
