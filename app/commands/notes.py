"""`paddlelogview notes`"""

import difflib
from collections.abc import Iterator
from pathlib import Path

import click

from ..base.errors import InputError
from ..base.language import set_language, tr
from ..base.plain_text import printable
from ..config.knowledge import Knowledge, load_knowledge
from ..notes.examples import check_examples
from ..notes.library import SHIPPED_FOLDER, NoteLibrary, note_files, team_folders
from ..notes.model import describe_rule
from ..notes.reading import note_id, read_note
from .opening import warn

_PATH = click.Path(path_type=Path)
_folders_flag = click.option(
    "--notes", "folders", type=_PATH, multiple=True, metavar="FOLDER", help="Your own known-issue notes."
)
_language_flag = click.option(
    "--language", type=click.Choice(["en", "zh"]), default="en", help="English (the default) or Chinese."
)


def _echo(text: str) -> None:
    """Print text without its control characters, as a note may come from anywhere."""
    click.echo(printable(text))


def _open_library(folders: tuple[Path, ...]) -> NoteLibrary:
    library = NoteLibrary(folders)
    warn(library.problems)
    return library


@click.group()
def command() -> None:
    """List, read and check known-issue notes."""


@command.command("list")
@click.argument("words", nargs=-1)
@_folders_flag
@_language_flag
def list_notes(words: tuple[str, ...], folders: tuple[Path, ...], language: str) -> None:
    """List the notes, or those that hold all these WORDS."""
    notes = [note for note in _open_library(folders).notes.values() if note.mentions(" ".join(words))]
    width = max((len(note.id) for note in notes), default=0)
    for note in notes:
        origin = "" if note.shipped else f"  ({note.path})"
        _echo(f"{note.id:<{width}}  {note.role:<8}  {note.title(language)}{origin}")


@command.command()
@click.argument("name", metavar="ID")
@_folders_flag
@_language_flag
def show(name: str, folders: tuple[Path, ...], language: str) -> None:
    """Print one note."""
    notes = _open_library(folders).notes
    note = notes.get(name := name.strip().lower())
    if note is None:
        near = [each for each in notes if name in each][:3] or difflib.get_close_matches(name, notes)
        hint = f"did you mean {' or '.join(near)}?" if near else "`paddlelogview notes list` shows them all"
        raise InputError(f"there is no note called {name}; {hint}")
    rules = ("- " + "\n  ".join(describe_rule(rule)) for rule in note.rules)
    set_language(language)
    parts = [f"# {note.title(language)}", tr("{standing}.", standing=note.standing), note.body(language)]
    parts += [f"## {tr('Matches')}", "\n".join(rules)]
    if note.sources:
        parts += [f"## {tr('Sources')}", "\n".join(f"- {source}" for source in note.sources)]
    _echo("\n\n".join([*filter(None, parts), tr("File: {file}", file=note.path)]))


def _faults(path: Path, knowledge: Knowledge) -> Iterator[InputError]:
    try:
        note, text = read_note(path)
    except InputError as error:
        yield error
    else:
        yield from check_examples(note, text, knowledge)


@command.command()
@click.argument("folders", nargs=-1, type=_PATH, metavar="[FOLDER]...")
def check(folders: tuple[Path, ...]) -> int:
    """Read the notes in FOLDER, or all that are in use, and run their examples. Exits 2 on any fault."""
    knowledge = load_knowledge()
    checked, faults = 0, []
    for folder in folders or (*team_folders(), SHIPPED_FOLDER):
        try:
            paths = note_files(folder)
        except InputError as error:
            faults.append(str(error))
            continue
        firsts: dict[str, Path] = {}
        for path in paths:
            faults += map(str, _faults(path, knowledge))
            if (first := firsts.setdefault(note_id(path), path)) != path:
                faults.append(f"{path}:1: hidden by {first}, which has the same name")
        checked += len(paths)
    for fault in faults:
        _echo(fault)
    _echo(f"{checked} note{'s' * (checked != 1)} checked, {len(faults)} fault{'s' * (len(faults) != 1)}")
    return 2 if faults else 0
