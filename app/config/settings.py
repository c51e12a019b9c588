"""The user's settings: a TOML file that people edit, and that the window changes in place."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_type_hints

import msgspec

from ..base.errors import InputError
from ..base.folders import config_folder
from ..base.phrases import Phrase
from ..base.textfiles import write_atomically
from .toml_files import plain_key, read_toml

VERSION = 1
_NEW_FILE = f"""version = {VERSION}

# "system", "en" or "zh"
language = "system"

# "system", "light" or "dark"
theme = "system"

# Tell the desktop when a run that is being followed fails or stalls.
notifications = true

# Folders of your own known-issue notes, such as ['~/team/notes', 'D:\\notes'].
note_folders = []

# Your name on annotations. Empty: your login name.
author = ""

# Opens a frame of a stack: "vscode", "pycharm", or a command such as "gvim +{{line}} {{path}}".
# Empty: VS Code or PyCharm, whichever is found first.
editor = ""

# Where the code lies here, by where it lay on the cluster, as in "/workspace" = "~/src/ernie".
[path_map]
"""


@dataclass(frozen=True, kw_only=True)
class Settings:
    language: Literal["system", "en", "zh"] = "system"
    theme: Literal["system", "light", "dark"] = "system"
    notifications: bool = True
    note_folders: tuple[Path, ...] = ()
    author: str = ""
    editor: str = ""
    path_map: dict[str, str] = field(default_factory=dict)
    problems: tuple[str, ...] = ()
    """What is wrong in the file. Each setting that could be read still holds."""


def settings_path() -> Path:
    return config_folder() / "settings.toml"


def load_settings() -> Settings:
    """Read the settings. What is wrong with them is in `problems`, and is never raised."""
    path = settings_path()
    try:
        _, entries = _read(path)
    except InputError as error:
        return Settings(problems=(error.args[0],))
    types = get_type_hints(Settings)
    del types["problems"]
    values, problems = {}, []
    for name, value in entries.items():
        if name not in types:
            problems.append(Phrase("{path}: there is no setting called {name}", path=path, name=name))
            continue
        try:
            values[name] = msgspec.convert(
                _as_meant(name, value), types[name], strict=False, dec_hook=lambda _, text: _folder(text)
            )
        except msgspec.ValidationError as error:
            problems.append(Phrase("{path}: {name}: {reason}", path=path, name=name, reason=error))
    return Settings(**values, problems=tuple(problems))


def save_setting(name: str, value: object) -> None:
    """Change one value, and keep the rest of the file as it was typed. Raises InputError."""
    import tomlkit

    path = settings_path()
    document = tomlkit.parse(_read(path)[0])
    for key in [key for key in document if plain_key(key) == name] or [name]:
        document[key] = value
    write_atomically(path, tomlkit.dumps(document).encode())


def ensure_settings_file() -> Path:
    """The file, made with its defaults and comments if there is none. Raises InputError."""
    path = settings_path()
    if not os.path.lexists(path):
        write_atomically(path, _NEW_FILE.encode())
    return path


def _read(path: Path) -> tuple[str, dict[str, Any]]:
    text, entries = read_toml(path) if os.path.lexists(path) else (_NEW_FILE, {})
    if str(entries.pop("version", VERSION)).strip() != str(VERSION):
        raise InputError(
            Phrase("{path} is for a newer paddlelogview, so it is neither used nor changed", path=str(path))
        )
    return text, entries


def _as_meant(name: str, value: object) -> object:
    """A choice may be in any case, a language may name its region, and one folder needs no list."""
    if name == "note_folders":
        return [each for each in (value if isinstance(value, list) else [value]) if str(each).strip()]
    if name in ("language", "theme", "notifications") and isinstance(value, str):
        return re.split(r"[-_]", value.strip().lower())[0]
    return value


def _folder(text: object) -> Path:
    """A relative path starts at the settings file's folder."""
    return config_folder() / os.path.expanduser(msgspec.convert(text, str).strip())  # noqa: PTH111 (never raises)
