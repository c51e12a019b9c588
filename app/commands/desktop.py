"""Put paddlelogview in the applications menu of a Linux desktop."""

import re
import sys
from pathlib import Path

from platformdirs import user_data_path

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..base.textfiles import write_atomically
from ..resources import RESOURCES

_ENTRY = """\
[Desktop Entry]
Type=Application
Name=paddlelogview
GenericName=Training log viewer
GenericName[zh_CN]=训练日志查看器
Comment=See which rank failed first, and why
Comment[zh_CN]=看清哪个 rank 最先失败，以及原因
Exec={python} -P -m paddlelogview %F
Icon=paddlelogview
Terminal=false
Categories=Development;
Keywords=log;paddle;pytorch;slurm;
MimeType=text/x-log;
StartupWMClass=paddlelogview
"""


def install_menu_entry() -> list[Path]:
    """Write the entry and its icon for this user, and give their paths. Raises InputError."""
    if sys.platform != "linux":
        raise InputError(Phrase("A menu entry can be installed only on Linux"))
    entry = user_data_path() / "applications" / "paddlelogview.desktop"
    icon = user_data_path() / "icons" / "hicolor" / "scalable" / "apps" / "paddlelogview.svg"
    write_atomically(icon, (RESOURCES / "icon" / icon.name).read_bytes())
    write_atomically(entry, _ENTRY.format(python=_quoted(sys.executable)).encode(errors="surrogateescape"))
    return [entry, icon]


def _quoted(argument: str) -> str:
    """Quote as the Desktop Entry Specification asks: once as an argument, and once more as a value."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", argument)
    return '"' + escaped.replace("\\", "\\\\").replace("%", "%%") + '"'
