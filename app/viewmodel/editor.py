"""The command that opens a stack frame in the user's editor.

A frame's path comes from a log, so it is only ever an argument, and absolute so that it is no option.
"""

import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..base.plain_text import split_words
from ..base.verdict import SourceFrame
from ..config.settings import Settings

# By the setting's value: the names that the program goes by, and its arguments.
_EDITORS = {
    "vscode": (
        ("code", "codium", "/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code"),
        ("--goto", "{path}:{line}"),
    ),
    "pycharm": (
        ("pycharm", "pycharm64", "pycharm.sh", "charm", "/Applications/PyCharm.app/Contents/MacOS/pycharm"),
        ("--line", "{line}", "{path}"),
    ),
}
_FOLDERS_ABOVE_LOGS = 3
_SPECIAL_TO_CMD = re.compile(r'[&|<>^%!"()]')


def editor_command(frame: SourceFrame, settings: Settings, log_roots: Sequence[str] = ()) -> list[str]:
    """Give the program and its arguments. It waits on the disk, and raises InputError."""
    program, *arguments = _template(settings.editor.strip())
    path = _local_file(frame.path, settings.path_map, log_roots)
    # Windows runs a batch file, such as VS Code's `code`, through its shell.
    if program.lower().endswith((".cmd", ".bat")) and _SPECIAL_TO_CMD.search(path):
        raise InputError(Phrase("{path} cannot be handed to the editor safely", path=path))
    line = str(frame.line or 1)
    return [program, *(word.replace("{line}", line).replace("{path}", path) for word in arguments)]


def _template(editor: str) -> list[str]:
    known = editor.lower().replace(" ", "")
    if known and known not in _EDITORS:
        return _own_template(editor)
    for names, arguments in [_EDITORS[known]] if known else _EDITORS.values():
        if program := next(filter(None, map(shutil.which, names)), None):
            return [program, *arguments]
    raise InputError(Phrase("No editor was found. Set `editor` in the settings file to its command."))


def _own_template(command: str) -> list[str]:
    try:
        name, *arguments = split_words(command)
    except ValueError:
        raise InputError(Phrase("The `editor` setting has a quote that is never closed")) from None
    if any("{path}" in word and len(word.split()) > 1 for word in arguments):
        # As in `sh -c "vim {path}"`, where a shell would read the path.
        raise InputError(Phrase("In the `editor` setting, the path must not be within a quoted command"))
    if (program := shutil.which(os.path.expanduser(name))) is None:  # noqa: PTH111 (never raises)
        raise InputError(Phrase("The editor {name} was not found", name=name))
    has_path = any("{path}" in word for word in arguments)
    return [program, *arguments] if has_path else [program, *arguments, "{path}"]


def _local_file(path: str, path_map: Mapping[str, str], log_roots: Sequence[str]) -> str:
    for candidate in _candidates(path.replace("\\", "/"), path_map, log_roots):
        if os.path.isfile(candidate):  # noqa: PTH113 (never raises)
            return str(candidate.absolute())
    raise InputError(
        Phrase(
            "{path} is not on this computer. Map its folder to yours with the `path_map` setting.",
            path=path,
        )
    )


def _candidates(path: str, path_map: Mapping[str, str], log_roots: Sequence[str]) -> Iterator[Path]:
    """List where the file may be: as mapped, the longest prefix first; as written; or near the logs."""
    for remote in sorted(path_map, key=len, reverse=True):
        prefix = remote.replace("\\", "/").rstrip("/") + "/"
        if path.startswith(prefix):
            local = os.path.expanduser(path_map[remote])  # noqa: PTH111 (never raises)
            yield Path(local, path.removeprefix(prefix).lstrip("/"))
    if path.startswith("//"):
        return  # on Windows, even looking for it would log in to another host
    if Path(path).anchor:
        yield Path(path)
        return
    for root in map(Path, log_roots):
        for folder in (root, *root.parents[:_FOLDERS_ABOVE_LOGS]):
            yield folder / path
    yield Path(path)
