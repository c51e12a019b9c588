"""Read the configuration that a job prints as it starts: blocks of `name: value`, and argument lists."""

import itertools
import re
from collections.abc import Iterator, Sequence

PrintedSetting = tuple[int, str, str]
"""The place of its message, its name and its value."""

_FEWEST_IN_BLOCK = 4
_ENTRY = re.compile(
    r"(?P<indent> *)(?P<name>[A-Za-z_][\w.-]{0,80}(?: [\w.-]{1,20}){0,3})"
    r"(?: *:(?: +|$)| \.{3,} |=(?=.*,$))(?P<value>.*)"
)
_LIST_ITEM = re.compile(r" *- ")
_NOT_A_NAME = re.compile(r"(?i).*(?:error|warning|exception)$|epoch|iter|step|global_step|loss|exitcode")
_SEVERAL_FIELDS = re.compile(r"[^{\[(]*[, ] ?\w+ ?: ")
_NAMESPACE = re.compile(r"\bNamespace\((.*)\)")
_KEYWORD = re.compile(r"(?:^|, )(\w+)=")
_ARGUMENTS = re.compile(r"(?:args:|cmd =|command:) (.*)")
_FLAG = re.compile(r"(?<!\S)(--[A-Za-z][\w.-]*)(?:[= ]((?!--)\S+))?")


def _entry(message: str) -> re.Match[str] | None:
    found = _ENTRY.fullmatch(message)
    if found is None or _NOT_A_NAME.fullmatch(found["name"]) or _SEVERAL_FIELDS.match(found["value"]):
        return None
    return found


def _block(entries: list[tuple[int, re.Match[str]]]) -> Iterator[PrintedSetting]:
    """Read one block of entries. Indented ones take their parents' names, as in `Optimizer.lr.name`."""
    if len({entry["name"] for _, entry in entries}) < _FEWEST_IN_BLOCK:
        return
    parents: list[tuple[int, str]] = []
    for place, entry in entries:
        indent, value = len(entry["indent"]), entry["value"].strip().removesuffix(",")
        parents = [parent for parent in parents if parent[0] < indent]
        if value:
            yield place, ".".join([*(name for _, name in parents), entry["name"]]), value
        else:
            parents.append((indent, entry["name"]))


def _inline(place: int, message: str) -> Iterator[PrintedSetting]:
    if "Namespace(" in message and (found := _NAMESPACE.search(message)):
        parts = _KEYWORD.split(found[1])
        yield from ((place, name, value) for name, value in zip(parts[1::2], parts[2::2], strict=True))
    elif " --" in message and (found := _ARGUMENTS.search(message)):
        yield from ((place, flag, value or "True") for flag, value in _FLAG.findall(found[1]))


def read_settings(messages: Sequence[str]) -> Iterator[PrintedSetting]:
    """Find the settings in one stream's messages."""
    entries = [(place, _entry(text)) for place, text in enumerate(messages) if not _LIST_ITEM.match(text)]
    for is_entry, group in itertools.groupby(entries, lambda pair: pair[1] is not None):
        if is_entry:
            yield from _block([(place, entry) for place, entry in group if entry])
    for place, message in enumerate(messages):
        yield from _inline(place, message)
