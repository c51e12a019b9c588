"""The patterns of a note. They are text with wildcards, so none is compiled and none can run away."""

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


class TextPattern(NamedTuple):
    pieces: tuple[str, ...]
    at_start: bool
    at_end: bool

    def found_in(self, normalised: str) -> bool:
        return any(self._found_in_line(line) for line in normalised.split("\n"))

    def _found_in_line(self, line: str) -> bool:
        if self.at_start and not line.startswith(self.pieces[0]):
            return False
        at = 0
        for piece in self.pieces[:-1] if self.at_end else self.pieces:
            start = line.find(piece, at)
            # "signal 1" is not in "signal 15".
            while start >= 0 and piece[-1].isdigit() and line[start + len(piece) :][:1].isdigit():
                start = line.find(piece, start + 1)
            if start < 0:
                return False
            at = start + len(piece)
        if self.at_end and self.at_start and len(self.pieces) == 1:
            return line == self.pieces[0]
        return not self.at_end or line.endswith(self.pieces[-1], at)


def _split(source: str) -> list[str]:
    return [piece for piece in _WILDCARD.split(source.removeprefix("^").removesuffix("$")) if piece]


@cache
def text_pattern(source: str) -> TextPattern:
    pieces = tuple(_split(normalise(source)))
    return TextPattern(pieces, source.startswith("^"), source.endswith("$"))


@cache
def marker_text(source: str) -> str:
    """The longest part of a pattern that a line holds exactly, pasted or not."""
    return max((part[0] for piece in _split(source) for part in _PRINTED_AS_TYPED.finditer(piece)), key=len)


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
                    if text_pattern(source).found_in(normalise(self._texts[place])):
                        found.setdefault(self._texts[place], source)
                    at = self._ends[place]
        return self._found[sources]


def bare_symbol(symbol: str) -> str:
    """Drop template arguments, which vary by build and which pasting eats. `<module>` has none."""
    while symbol.find("<") > 0 and (shorter := _TEMPLATE.sub("", symbol)) != symbol:
        symbol = shorter
    return symbol


def _is_name_part(character: str) -> bool:
    return character.isalnum() or character == "_"


def _holds_names(text: str, pieces: Sequence[str]) -> bool:
    """Are the pieces there, in order, as whole names? An empty first or last piece is a wildcard."""
    at = 0
    for number, piece in enumerate(pieces):
        start = text.find(piece, at)
        while piece and start >= 0:
            cut_before = number == 0 and _is_name_part(piece[0]) and _is_name_part(text[:start][-1:])
            cut_after = number == len(pieces) - 1 and _is_name_part(text[start + len(piece) :][:1])
            if not cut_before and not (cut_after and _is_name_part(piece[-1])):
                break
            start = text.find(piece, start + 1)
        if start < 0:
            return False
        at = start + len(piece)
    return True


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
        if not _holds_names(location.replace("\\", "/"), self.file_pieces):
            return False
        if _holds_names(bare_symbol(symbol), self.pieces):
            return True
        # A symbol that was cut short or lost its underscore could not be demangled.
        names = [name for piece in self.pieces for name in piece.split("::") if name]
        is_mangled = symbol.lstrip("_").startswith("Z") and "::" not in symbol
        return is_mangled and _holds_names(symbol, ["", *(f"{len(name)}{name}" for name in names), ""])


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
