"""Turn a file that is almost TOML, which version 1 accepted, into TOML.

Such files come from web pages and Chinese input methods: code fences, odd spaces, `True`, and words
without quotes.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from ..base.errors import InputError
from ..base.folders import config_folder
from ..base.textfiles import write_atomically

_TOKEN = re.compile(
    r"""
    (?P<kept> "{3}(?:\\[\s\S]|[^\\])*?"{3,5} | '{3}[\s\S]*?'{3,5} | "(?:\\.|[^"\\\n])*" | '.*?' | \#.* )
    | (?P<fence> ^[^\S\n]*```.* )
    | =[^\S\n]*(?P<word> [A-Za-z][\w-]* )(?=[^\S\n]*(?:\#|$))
    | (?P<space> [^\S\n\t ] )
    """,
    re.VERBOSE | re.MULTILINE,
)


def repair_toml(text: str) -> str:
    """Mend text that does not parse. Strings, comments and line numbers stay as they are."""
    return _TOKEN.sub(_mended, text)


def _mended(token: re.Match[str]) -> str:
    if word := token["word"]:
        return f"= {word.lower()}" if word.lower() in ("true", "false") else f'= "{word}"'
    return token["kept"] or (" " if token["space"] else "")


def store_migrated(path: Path, text: str) -> None:
    """Replace a file of our config folder, and keep what it held as `NAME.original`.

    A file elsewhere may lie among logs or in a team's checkout, so it is never written.
    """
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(config_folder())):
        return
    original = path.with_name(f"{path.name}.original")
    while os.path.lexists(original):
        original = original.with_name(f"{original.name}~")
    with suppress(InputError, OSError):  # a read-only folder costs only another repair
        write_atomically(original, path.read_bytes())
        write_atomically(path, text.encode())
