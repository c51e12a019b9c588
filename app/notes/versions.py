"""The versions that a run printed, and the ranges that a note asks for."""

import operator
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ..parsers.lines.excerpt import Excerpt
from .environment import facts_in

PRODUCTS = {
    "paddle": "Paddle",
    "torch": "PyTorch",
    "cuda": "CUDA runtime",
    "driver": "CUDA driver",
    "cudnn": "cuDNN",
    "nccl": "NCCL",
    "python": "Python",
}
"""A note's name for each, and its name in resources/environment.toml."""
MARKERS = ("with paddle ", "paddle commit id", "Runtime API Version", "cuDNN Version", "NCCL version")
_LONGEST_LINE = 2000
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


def find_versions(excerpts: Iterable[Excerpt]) -> dict[str, list[Version]]:
    """By name, each different version that these lines give, where it is first given."""
    versions: dict[str, dict[str, Version]] = defaultdict(dict)
    for excerpt in excerpts:
        for line in excerpt.lines:
            for section, name, value in facts_in(line.message[:_LONGEST_LINE]):
                # Paddle calls a build from its develop branch 0.0.0.
                if section == "version" and not value.startswith("0.0.0"):
                    versions[name].setdefault(value, Version(value, excerpt.file, line.number))
    return {name: list(found.values()) for name, found in versions.items()}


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
    numbers = [int(part[:9]) for part in re.split(r"[^\d.]", version)[0].split(".") if part]
    return all(
        _COMPARISONS[sign](tuple([*numbers, *[0] * len(bound)][: len(bound)]), bound)
        for sign, bound in parse_range(wanted)
    )
