"""The versions that a run printed, and the ranges that a note asks for."""

import operator
import re
from collections.abc import Iterable
from typing import NamedTuple

from ..parsers.excerpt import Excerpt

_NUMBER = r"[\s:=]*v?(\d+(?:\.\d+)+(?:-?rc\d+)?)"
_ANNOUNCEMENTS = {
    "paddle": (
        "with paddle ",
        "addle version",
        "addle Version",
        "paddlepaddle==",
        "paddlepaddle-gpu==",
        "paddle.__version__",
    ),
    "torch": ("orch version", "orch Version", "torch=="),
    "cuda": ("Runtime API Version",),
    "driver": ("Driver API Version",),
    "cudnn": ("cuDNN Version",),
    "nccl": ("NCCL version",),
}
_COMMIT = "paddle commit id"
PRODUCTS = tuple(_ANNOUNCEMENTS)
MARKERS = (*(text for texts in _ANNOUNCEMENTS.values() for text in texts), _COMMIT)
_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Version(NamedTuple):
    text: str
    file: str
    line: int


def find_versions(excerpts: Iterable[Excerpt], product: str) -> list[Version]:
    """Each different version that these lines give, where it is first given."""
    announcements = _ANNOUNCEMENTS[product]
    return _find(excerpts, f"(?:{'|'.join(map(re.escape, announcements))}){_NUMBER}")


def find_paddle_commits(excerpts: Iterable[Excerpt]) -> list[Version]:
    return _find(excerpts, rf"{_COMMIT}[\s:]*([0-9a-f]{{40}})\b")


def _find(excerpts: Iterable[Excerpt], expression: str) -> list[Version]:
    search = re.compile(expression).search
    versions: dict[str, Version] = {}
    for excerpt in excerpts:
        for line in excerpt.lines:
            # Paddle calls a build from its develop branch 0.0.0.
            if (found := search(line.message)) and found[1] != "0.0.0":
                versions.setdefault(found[1], Version(found[1], excerpt.file, line.number))
    return list(versions.values())


def parse_range(text: str) -> list[tuple[str, tuple[int, ...]]]:
    """Such as ">=2.4, <2.6" or "2.6". Raises ValueError."""
    bounds = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*([<>]=?|[=!]=)?\s*(\d+(?:\.\d+)*)\s*", part)
        if not found:
            raise ValueError(part)
        bounds.append((found[1] or "==", tuple(map(int, found[2].split(".")))))
    return bounds


def in_range(version: str, wanted: str) -> bool:
    """A bound stands for all that start with it, so 2.6.1 is `==2.6` and `<=2.6`."""
    numbers = [int(part[:9]) for part in re.split(r"-?rc", version)[0].split(".")]
    return all(
        _COMPARISONS[sign](tuple([*numbers, *[0] * len(bound)][: len(bound)]), bound)
        for sign, bound in parse_range(wanted)
    )
