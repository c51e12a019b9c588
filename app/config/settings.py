"""The user's settings: a TOML file that people edit, and that the window changes a line at a time."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..base.errors import InputError
from ..base.folders import config_folder
from ..base.phrases import Phrase
from ..base.textfiles import parse_toml, read_text, write_atomically

VERSION = 1
_CHOICES = {"language": ("system", "en", "zh"), "theme": ("system", "light", "dark")}
_BARE_WORD = re.compile(r"^([ \t]*[\w-]+[ \t]*=[ \t]*)([A-Za-z][\w-]*)(?=[ \t]*(?:#.*)?$)", re.MULTILINE)
_NEW_FILE = f"""version = {VERSION}

# "system", "en" or "zh"
language = "system"

# "system", "light" or "dark"
theme = "system"

# Tell the desktop when a run that is being followed fails or stalls.
notifications = true

# Folders of your own known-issue notes, such as ['~/team/notes', 'D:\\notes'].
note_folders = []
"""


@dataclass(frozen=True, kw_only=True)
class Settings:
    language: str = "system"
    theme: str = "system"
    notifications: bool = True
    note_folders: tuple[Path, ...] = ()
    problems: tuple[str, ...] = ()
    """What is wrong in the file. Each setting that could be read still holds."""


def settings_path() -> Path:
    return config_folder() / "settings.toml"


def load_settings() -> Settings:
    """Never raises, and never changes the file."""
    path = settings_path()
    try:
        entries, problems = _parse(_read(path), path)
    except InputError as error:
        return Settings(problems=(error.args[0],))
    values: dict[str, Any] = {}
    for name, value in entries.items():
        try:
            values[name] = _check(name, value, path)
        except InputError as error:
            problems.append(error.args[0])
    return Settings(**values, problems=tuple(problems))


def save_setting(name: str, value: str | bool) -> None:
    """Rewrite one line, so that comments and lines we cannot read stay. Raises InputError."""
    path = settings_path()
    text = _read(path)
    _parse(text, path)
    line = f"{name} = {json.dumps(value)}"
    text, found = re.subn(rf"(?im)^[ \t]*{name}[ \t]*=[^#\n]*?(?=[ \t]*(?:#|$))", line, text)
    write_atomically(path, (text if found else f"{line}\n{text}").encode())


def ensure_settings_file() -> Path:
    """The file, made with its defaults and comments if there is none. Raises InputError."""
    path = settings_path()
    if not os.path.lexists(path):
        write_atomically(path, _NEW_FILE.encode())
    return path


def _read(path: Path) -> str:
    return read_text(path) if os.path.lexists(path) else _NEW_FILE


def _parse(text: str, path: Path) -> tuple[dict[str, object], list[str]]:
    """Raises InputError for a file of a newer version."""
    text = _BARE_WORD.sub(r'\1"\2"', text.replace("\u00a0", " ").replace("\u3000", " "))
    problems: list[str] = []
    try:
        table = parse_toml(text)
    except ValueError as error:
        problems.append(Phrase("{path} is damaged: {reason}", path=str(path), reason=str(error)))
        table = _salvage(text)
    entries = {name.strip().lower().replace("-", "_"): value for name, value in table.items()}
    if str(entries.pop("version", VERSION)).strip() != str(VERSION):
        raise InputError(
            Phrase("{path} is for a newer paddlelogview, so it is neither used nor changed", path=str(path))
        )
    return entries, problems


def _salvage(text: str) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for entry in re.split(r"(?m)^(?=[ \t]*[\w-]+[ \t]*=)", text):
        lines = entry.splitlines()
        for count in range(min(len(lines), 100), 0, -1):
            try:
                table |= parse_toml("\n".join(lines[:count]))
                break
            except ValueError:
                continue
    return table


def _check(name: str, value: object, path: Path) -> object:
    word = str(value).strip().lower()
    if name == "note_folders":
        folders: list[Any] = value if isinstance(value, list) else [value]
        if all(isinstance(folder, str) for folder in folders):
            return tuple(_folder(folder.strip(), path.parent) for folder in folders if folder.strip())
        expected = "['...', '...']"
    elif name == "notifications":
        if word in ("true", "false"):
            return word == "true"
        expected = "true, false"
    elif name in _CHOICES:
        if (choice := re.split(r"[-_]", word)[0]) in _CHOICES[name]:
            return choice
        expected = ", ".join(_CHOICES[name])
    else:
        raise InputError(Phrase("{path}: there is no setting called {name}", path=str(path), name=name))
    raise InputError(Phrase("{path}: {name} takes {expected}", path=str(path), name=name, expected=expected))


def _folder(text: str, base: Path) -> Path:
    try:
        return base / Path(text).expanduser()
    except RuntimeError:  # `~name` of no user
        return base / text
