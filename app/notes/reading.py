"""Read one note: Markdown with TOML front matter between `+++` lines."""

import re
from pathlib import Path
from typing import Any

from ..base.cache import open_cache
from ..base.errors import InputError
from ..base.phrases import Phrase
from ..base.textfiles import parse_toml, read_text
from ..config.migration import repair_toml, store_migrated
from ..parsers.compiled import compiled
from .front_matter import FrontMatterError, check_front_matter, convert_front_matter, spelled_plainly
from .model import Note

_OPENING = re.compile(r"\s*\+\+\+[^\S\n]*(?=\n)")
_CLOSING = re.compile(r"\n[^\S\n]*\+\+\+[^\S\n]*(?=\n|\Z)")
_CHINESE = re.compile(r"<!-- *[zZ][hH] *-->")


class NoteError(InputError):
    def __init__(self, path: Path, line: int, problem: str) -> None:
        super().__init__(Phrase("{file}:{line}: {problem}", file=path, line=line, problem=problem))
        self.line, self.problem = line, problem


def note_id(path: Path) -> str:
    return path.stem.strip().lower()


def line_of(text: str, *keys: str) -> int:
    """Find the line that sets the last of these keys. Each is looked for after the one before."""
    lines, found = text.split("\n"), 0
    for key in keys:
        sets_key = re.compile(rf"(?i)\s*\[*\s*[\"']?{re.escape(key)}[\"']?\s*[=\].]").match
        found = next((at for at, line in enumerate(lines[found:], found + 1) if sets_key(line)), found)
    return max(found, 1)


def read_note(path: Path) -> tuple[Note, str]:
    """Give a file's note and its text, which is migrated if it needs the repair of version 1."""
    text = read_text(path)
    head, source, markdown = _split(text, path)
    try:
        return parse_note(text, path), text
    except NoteError:
        text = head + repair_toml(source) + markdown
    note = parse_note(text, path)
    store_migrated(path, text)
    return note, text


def parse_note(text: str, path: Path, shipped: bool = False) -> Note:
    """Parse a note, or raise NoteError. A shipped note's checks and examples are left to the tests."""
    head, source, rest = _split(text, path)
    try:
        if shipped:
            open_cache()
            front = convert_front_matter(compiled(_plain_table, source.partition("\n[examples]")[0]))
        else:
            front = convert_front_matter(spelled_plainly(_parse_table(source, head, path)))
            check_front_matter(front)
    except FrontMatterError as error:
        raise NoteError(path, line_of(text, *error.keys), error.problem) from None
    title, title_zh = (" ".join(" ".join(parts).split()) for parts in (front.title, front.title_zh))
    english, chinese = _bodies(rest.partition("+++")[2])
    return Note(
        id=note_id(path),
        role=front.role[0],
        basis=front.basis[0] if front.basis else "likely",
        titles={"en": title or title_zh, "zh": title_zh or title},
        bodies={"en": english or chinese, "zh": chinese or english},
        sources=front.sources,
        rules=front.match,
        link_frames=front.link_frames,
        outranks=front.outranks,
        fallback=front.fallback,
        scan=front.scan,
        matches=front.examples.matches,
        rejects=front.examples.rejects,
        path=path,
        shipped=shipped,
    )


def _split(text: str, path: Path) -> tuple[str, str, str]:
    """Cut a note into its opening line, its front matter, and the rest from the closing line on."""
    opening = _OPENING.match(text)
    if not opening:
        raise NoteError(path, 1, Phrase("a note starts with a line of +++ and its TOML front matter"))
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        problem = Phrase("the front matter has no closing line of +++")
        raise NoteError(path, opening[0].count("\n") + 1, problem)
    return opening[0], text[opening.end() : closing.start()], text[closing.start() :]


def _plain_table(source: str) -> dict[str, Any]:
    return spelled_plainly(parse_toml(source))


def _parse_table(source: str, head: str, path: Path) -> dict[str, Any]:
    padded = "\n" * head.count("\n") + source  # so that the parser counts the file's lines
    try:
        return parse_toml(padded)
    except ValueError as error:
        found = re.search(r"\(at line (\d+)", str(error))
        line = int(found[1]) if found else padded.count("\n") + 1
        raise NoteError(path, line, Phrase("not valid TOML: {problem}", problem=error)) from None


def _bodies(markdown: str) -> tuple[str, str]:
    # Web pages and Chinese input methods give spaces that Markdown does not know.
    markdown = markdown.replace("\u00a0", " ").replace("\u3000", " ")
    english, chinese = [*_CHINESE.split(markdown, 1), ""][:2]
    return english.strip(), chinese.strip()
