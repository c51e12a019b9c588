"""Read one note: Markdown with TOML front matter between `+++` lines."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, NoReturn, get_args

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..base.textfiles import parse_toml
from ..base.verdict import FailureKind, NoteRole, Outcome
from .model import Basis, Note, Rule
from .patterns import frame_names, text_pattern
from .versions import PRODUCTS, parse_range

VERSION = 1
_SHORTEST_PATTERN = 4
_OPENING = re.compile(r"\s*\+\+\+[^\S\n]*(?=\n)")
_CLOSING = re.compile(r"\n[^\S\n]*\+\+\+[^\S\n]*(?=\n|\Z)")
_CHINESE = re.compile(r"<!-- *[zZ][hH] *-->")
_NOTE_KEYS = (
    *("version", "title", "title_zh", "role", "basis", "sources"),
    *("link_frames", "outranks", "scan", "match", "examples"),
)
_TEXT_KEYS = ("message", "also", "unless", "context", "missing")
_FLAG_KEYS = ("adjacent", "at_start", "at_end", "sent_by_rank")
_ROLES, _BASES, _OUTCOMES, _KINDS = map(get_args, (NoteRole, Basis, Outcome, FailureKind))


class NoteError(InputError):
    def __init__(self, path: Path, line: int, problem: str) -> None:
        super().__init__(Phrase("{file}:{line}: {problem}", file=path, line=line, problem=problem))
        self.line, self.problem = line, problem


def note_id(path: Path) -> str:
    return path.stem.strip().lower()


def is_web_address(text: str) -> bool:
    return re.fullmatch(r"(?i)https?://[^\s/<>\"][^\s<>\"]*", text) is not None


def line_of(text: str, key: str, after: int = 0) -> int:
    """The number of the first line past `after` that sets this key or opens this table."""
    sets_key = re.compile(rf"(?i)\s*\[*\s*[\"']?{re.escape(key)}[\"']?\s*[=\].]").match
    lines = enumerate(text.split("\n")[after:], after + 1)
    return next((number for number, line in lines if sets_key(line)), max(after, 1))


class _Table:
    """A TOML table whose keys are in any case, and which knows where its faults are."""

    def __init__(self, values: object, keys: Collection[str], path: Path, text: str, *place: str) -> None:
        """`place` is the table's name, repeated to count tables of that name."""
        self._path, self._text, self._place = path, text, place
        if not isinstance(values, dict):
            self.fail("", Phrase("`{key}` must be a table, such as [{key}]", key=place[0]))
        self.values: dict[str, Any] = {key.strip().lower(): value for key, value in values.items()}
        for key in self.values:
            if key not in keys:
                self.fail(key, Phrase("unknown key `{key}`; use {known}", key=key, known=", ".join(keys)))

    def fail(self, key: str, problem: str) -> NoReturn:
        line = 0
        for name in (*self._place, key):
            line = line_of(self._text, name, line) if name else max(line, 1)
        raise NoteError(self._path, line, problem)

    def texts(self, key: str) -> tuple[str, ...]:
        if (value := self.values.get(key)) is None:
            return ()
        values = value if isinstance(value, list) else [value]
        if not all(isinstance(each, str) and each.strip() for each in values):
            self.fail(key, Phrase("`{key}` must be text or a list of texts, and not empty", key=key))
        return tuple(each.strip() for each in values)

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.values.get(key, default)
        if not isinstance(value, bool):
            self.fail(key, Phrase("`{key}` must be true or false", key=key))
        return value

    def choices(self, key: str, known: Collection[str]) -> tuple[Any, ...]:
        chosen = tuple(text.lower() for text in self.texts(key))
        if not set(chosen) <= set(known):
            self.fail(key, Phrase("`{key}` must be one of {known}", key=key, known=", ".join(known)))
        return chosen

    def frames(self, key: str) -> tuple[str, ...]:
        sources = self.texts(key)
        for source in sources:
            if not all(name.needle for name in frame_names(source)):
                self.fail(key, Phrase("`{pattern}` names no frame", pattern=source))
        return sources


def _read_versions(table: _Table) -> tuple[tuple[str, str], ...]:
    versions = table.values.get("versions", {})
    if not isinstance(versions, dict):
        table.fail("versions", Phrase("`{key}` must be a table, such as [{key}]", key="match.versions"))
    for product, wanted in versions.items():
        if product.lower() not in PRODUCTS:
            known = ", ".join(PRODUCTS)
            table.fail("versions", Phrase("unknown key `{key}`; use {known}", key=product, known=known))
        try:
            # As a number, 2.10 would be 2.1.
            parse_range(wanted if isinstance(wanted, str) else "")
        except ValueError:
            table.fail("versions", Phrase('write a version in quotes, as "2.6" or ">=2.4, <2.6"'))
    return tuple((product.lower(), wanted) for product, wanted in versions.items())


def _read_rule(table: _Table, checked: bool) -> Rule:
    fields: dict[str, Any] = {}
    for key in table.values:
        if key in _TEXT_KEYS:
            fields[key] = table.texts(key)
            for source in fields[key] if checked else ():
                if "\n" in source:
                    table.fail(key, Phrase("a pattern matches one line, so it cannot hold a line break"))
                pieces = text_pattern(source).pieces
                if max((len(piece.encode()) for piece in pieces), default=0) < _SHORTEST_PATTERN:
                    table.fail(key, Phrase("`{pattern}` is too short to tell failures apart", pattern=source))
        elif key in _FLAG_KEYS:
            fields[key] = table.flag(key)
        elif key in ("frames", "unless_frames"):
            fields[key] = table.frames(key) if checked else table.texts(key)
        elif key == "signal":
            fields[key] = tuple("SIG" + name.upper().removeprefix("SIG") for name in table.texts(key))
        elif key == "versions":
            fields[key] = _read_versions(table)
        else:
            fields[key] = table.choices(key, _OUTCOMES if key == "outcome" else _KINDS)
    rule = Rule(**fields)
    if not (rule.message or rule.frames or rule.kind):
        table.fail("", Phrase("a [[match]] needs `message`, `frames` or `kind`"))
    return rule


def _read_front_matter(text: str, path: Path, shipped: bool) -> tuple[dict[str, Any], str]:
    opening = _OPENING.match(text)
    if not opening:
        raise NoteError(path, 1, Phrase("a note starts with a line of +++ and its TOML front matter"))
    first_line = text.count("\n", 0, opening.end()) + 1
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        raise NoteError(path, first_line, Phrase("the front matter has no closing line of +++"))
    source = text[opening.end() : closing.start()]
    try:
        values = parse_toml(source.partition("\n[examples]")[0] if shipped else source)
    except ValueError as error:
        problem, _, place = str(error).rpartition(" (at ")
        found = re.match(r"line (\d+)", place)
        line = first_line + int(found[1]) - 1 if found else text.count("\n", 0, closing.end())
        raise NoteError(path, line, Phrase("not valid TOML: {problem}", problem=problem or place)) from None
    version = next((value for key, value in values.items() if key.strip().lower() == "version"), None)
    if type(version) is int and version > VERSION:
        problem = Phrase(
            "this note is of version {version}, and needs a newer paddlelogview", version=version
        )
        raise NoteError(path, line_of(text, "version"), problem)
    if version != VERSION:
        raise NoteError(path, line_of(text, "version"), Phrase("the front matter needs `version = 1`"))
    return values, text[closing.end() :]


def parse_note(text: str, path: Path, shipped: bool = False) -> Note:
    """Raises NoteError. For a quick start, a shipped note's checks and examples are left to the tests."""
    # Web pages and Chinese input methods give spaces that TOML and Markdown do not know.
    text = text.replace("\u00a0", " ").replace("\u3000", " ")
    values, markdown = _read_front_matter(text, path, shipped)
    top = _Table(values, _NOTE_KEYS, path, text)
    title, title_zh = (" ".join(" ".join(top.texts(key)).split()) for key in ("title", "title_zh"))
    roles, bases = top.choices("role", _ROLES), top.choices("basis", _BASES)
    tables = top.values.get("match", [])
    rules = tuple(
        _read_rule(_Table(table, Rule._fields, path, text, *["match"] * number), checked=not shipped)
        for number, table in enumerate(tables if isinstance(tables, list) else [tables], 1)
    )
    for key, value in (("title", title or title_zh), ("role", roles), ("match", rules)):
        if not value:
            top.fail(key, Phrase("the front matter needs `{key}`", key=key))
    sources = top.texts("sources")
    for source in sources:
        if not is_web_address(source):
            top.fail("sources", Phrase("`{source}` is not an http or https address", source=source))
    examples = _Table(top.values.get("examples", {}), ("matches", "rejects"), path, text, "examples")
    english, chinese = (part.strip() for part in [*_CHINESE.split(markdown, 1), ""][:2])
    return Note(
        id=note_id(path),
        role=roles[0],
        basis=bases[0] if bases else "likely",
        titles={"en": title or title_zh, "zh": title_zh or title},
        bodies={"en": english or chinese, "zh": chinese or english},
        sources=sources,
        rules=rules,
        link_frames=top.texts("link_frames") if shipped else top.frames("link_frames"),
        outranks=tuple(name.lower() for name in top.texts("outranks")),
        scan=top.flag("scan", default=True),
        matches=examples.texts("matches"),
        rejects=examples.texts("rejects"),
        path=path,
        shipped=shipped,
    )
