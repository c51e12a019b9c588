"""The keys of a note's front matter, and what each may hold."""

import re
from typing import Any, get_args

import msgspec

from ..base.phrases import Phrase
from ..base.verdict import NoteRole, Outcome
from ..config.toml_files import lower_keys
from ..parsers.events.kinds import FailureKind
from .model import Basis, Rule, Texts
from .patterns import frame_names, normalise, text_pieces
from .versions import parse_range

VERSION = 1
_SHORTEST_PATTERN = 4
_CHOICES = {"role": NoteRole, "basis": Basis, "outcome": Outcome, "kind": FailureKind}


class Examples(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    matches: Texts = ()
    rejects: Texts = ()


class FrontMatter(msgspec.Struct, forbid_unknown_fields=True):
    role: tuple[NoteRole, ...] = ()
    match: tuple[Rule, ...] = ()
    title: Texts = ()
    title_zh: Texts = ()
    basis: tuple[Basis, ...] = ()
    sources: Texts = ()
    link_frames: Texts = ()
    outranks: Texts = ()
    fallback: bool = False
    scan: bool = True
    examples: Examples = Examples()


class FrontMatterError(ValueError):
    def __init__(self, problem: str, *keys: str) -> None:
        """`keys` lead to the fault. A table's name is repeated to count tables of that name."""
        self.problem, self.keys = problem, keys


def is_web_address(text: str) -> bool:
    return re.fullmatch(r"(?i)https?://[^\s/<>\"][^\s<>\"]*", text) is not None


def spelled_plainly(table: dict[str, Any]) -> dict[str, Any]:
    return {key: _plain(key, value) for key, value in lower_keys(table).items()}


def convert_front_matter(table: dict[str, Any]) -> FrontMatter:
    """Check the version, keys and types of a table that is spelled plainly. Raises FrontMatterError."""
    version = table.pop("version", None)
    if isinstance(version, int) and version > VERSION:
        newer = Phrase("this note is of version {version}, and needs a newer paddlelogview", version=version)
        raise FrontMatterError(newer, "version")
    if version != VERSION:
        raise FrontMatterError(Phrase("the front matter needs `version = 1`"), "version")
    try:
        return msgspec.convert(table, FrontMatter)
    except msgspec.ValidationError as error:
        raise _located(str(error)) from None


def _plain(key: str, value: Any) -> Any:
    """Spell a value one way: keys and choices in lower case, and a lone text or rule as a list of one."""
    if key == "versions":
        return lower_keys(value) if isinstance(value, dict) else value
    if isinstance(value, list | str) or key == "match":
        return [_plain_item(key, each) for each in (value if isinstance(value, list) else [value])]
    return _plain_item(key, value)


def _plain_item(key: str, value: Any) -> Any:
    if isinstance(value, dict) and key in ("match", "examples"):
        return {name: _plain(name, each) for name, each in lower_keys(value).items()}
    if not isinstance(value, str):
        return value
    if key == "signal" and value.strip():
        return "SIG" + value.strip().upper().removeprefix("SIG")
    return value.strip().lower() if key in (*_CHOICES, "outranks") else value.strip()


def _located(message: str) -> FrontMatterError:
    """Read the keys from msgspec's message, such as "Expected `str` - at `$.match[1].also[0]`"."""
    keys: list[str] = []
    for key, index in re.findall(r"\.(\w+)(?:\[(\d+)\])?", message.partition("`$")[2]):
        keys += [key] * (int(index or 0) + 1 if key == "match" else 1)
    if keys and keys[-1] in _CHOICES:
        message += f" ({', '.join(get_args(_CHOICES[keys[-1]]))})"
    return FrontMatterError(message, *keys, *re.findall(r"unknown field `(.*?)`", message))


def check_front_matter(front: FrontMatter) -> None:
    """Check what types cannot say. Raises FrontMatterError."""
    for key, value in (
        ("title", front.title or front.title_zh),
        ("role", front.role),
        ("match", front.match),
    ):
        if not value:
            raise FrontMatterError(Phrase("the front matter needs `{key}`", key=key), key)
    for source in front.sources:
        if not is_web_address(source):
            problem = Phrase("`{source}` is not an http or https address", source=source)
            raise FrontMatterError(problem, "sources")
    _check_frames(front.link_frames, "link_frames")
    for number, rule in enumerate(front.match, 1):
        _check_rule(rule, ["match"] * number)


def _check_rule(rule: Rule, table: list[str]) -> None:
    if not (rule.message or rule.frames or rule.kind):
        raise FrontMatterError(Phrase("a [[match]] needs `message`, `frames` or `kind`"), *table)
    for key in ("message", "also", "unless", "context", "missing"):
        _check_texts(getattr(rule, key), *table, key)
    for key in ("frames", "unless_frames"):
        _check_frames(getattr(rule, key), *table, key)
    for wanted in rule.versions.values():
        try:
            parse_range(wanted)
        except ValueError as error:
            raise FrontMatterError(str(error), *table, "versions") from None


def _check_texts(sources: Texts, *keys: str) -> None:
    for source in sources:
        if "\n" in source:
            raise FrontMatterError(
                Phrase("a pattern matches one line, so it cannot hold a line break"), *keys
            )
        if all(len(piece.encode()) < _SHORTEST_PATTERN for piece in text_pieces(normalise(source))):
            problem = Phrase("`{pattern}` is too short to tell failures apart", pattern=source)
            raise FrontMatterError(problem, *keys)


def _check_frames(sources: Texts, *keys: str) -> None:
    for source in sources:
        if not all(name.needle for name in frame_names(source)):
            raise FrontMatterError(Phrase("`{pattern}` names no frame", pattern=source), *keys)
