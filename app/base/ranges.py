"""Sets of ranks as people write them: `0-3,17`."""

import re
from collections.abc import Iterable

from .errors import InputError
from .phrases import Phrase

_WIDEST_RANGE = 1_000_000


def parse_ranges(text: str) -> frozenset[int]:
    numbers: set[int] = set()
    for part in re.split(r"[,，]", text):
        found = re.fullmatch(r"\s*([0-9]{1,20})\s*(?:-\s*([0-9]{1,20})\s*)?", part)
        if found is None or not 0 <= int(found[2] or found[1]) - int(found[1]) < _WIDEST_RANGE:
            raise InputError(Phrase("{text} is not a list of numbers such as 0-3,17", text=repr(text)))
        numbers.update(range(int(found[1]), int(found[2] or found[1]) + 1))
    return frozenset(numbers)


def describe_ranges(numbers: Iterable[int]) -> str:
    runs: list[list[int]] = []
    for number in sorted(set(numbers)):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)
