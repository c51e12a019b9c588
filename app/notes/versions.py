"""The versions that a run printed, and the ranges that a note asks for."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ..parsers.lines.excerpt import Excerpt
from .environment import facts_in
from .model import Product

if TYPE_CHECKING:
    from packaging.specifiers import Specifier

PRODUCTS: dict[Product, str] = {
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


class StatedVersion(NamedTuple):
    text: str
    file: str
    line: int


def find_versions(excerpts: Iterable[Excerpt]) -> dict[str, list[StatedVersion]]:
    """Find each different version that these lines state, by product, where it is first stated."""
    versions: dict[str, dict[str, StatedVersion]] = defaultdict(dict)
    for excerpt in excerpts:
        for line in excerpt.lines:
            for section, name, value in facts_in(line.message[:_LONGEST_LINE]):
                # Paddle calls a build from its develop branch 0.0.0.
                if section == "version" and not value.startswith("0.0.0"):
                    versions[name].setdefault(value, StatedVersion(value, excerpt.file, line.number))
    return {name: list(found.values()) for name, found in versions.items()}


def parse_range(text: str) -> "list[Specifier]":
    """Read a range such as ">=2.4, <2.6" or "2.6". Raises ValueError."""
    from packaging.specifiers import Specifier

    return [Specifier(f"=={part}" if part.strip()[:1].isdigit() else part) for part in text.split(",")]


def in_range(version: str, wanted: str) -> bool:
    """Compare as many numbers as each bound has, so 2.6.1 and 2.6.0-rc1 are `==2.6` and `<=2.6`."""
    numbers = re.split(r"[^0-9.]", version)[0].strip(".").split(".")
    return all(".".join(numbers[: bound.version.count(".") + 1]) in bound for bound in parse_range(wanted))
