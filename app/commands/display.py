"""Whether a window can be shown here, and what is missing if not."""

import os
import shlex
import sys

from ..base.phrases import Phrase

# What Qt's wheels expect of a Linux system: library, Debian's package, Fedora's package.
_LIBRARIES = (
    ("libEGL.so.1", "libegl1", "mesa-libEGL"),
    ("libGL.so.1", "libgl1", "mesa-libGL"),
    ("libglib-2.0.so.0", "libglib2.0-0", "glib2"),
    ("libdbus-1.so.3", "libdbus-1-3", "dbus-libs"),
    ("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    ("libX11-xcb.so.1", "libx11-xcb1", "libX11-xcb"),
    ("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon"),
    ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
    ("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
    ("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
    ("libxcb-image.so.0", "libxcb-image0", "xcb-util-image"),
    ("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
    ("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil"),
    ("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
    ("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
    ("libxcb-sync.so.1", "libxcb-sync1", "libxcb"),
    ("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb"),
    ("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb"),
)

NO_DISPLAY = Phrase(
    "There is no display here for the window. Add --terminal for the viewer in this terminal. For the "
    "window, run `paddlelogview HOST:/path/to/logs` on your own computer, or log in with `ssh -X`."
)


def has_display() -> bool:
    if sys.platform in ("win32", "darwin"):
        return True
    return any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))


def _loads(library: str) -> bool:
    import ctypes

    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def explain_missing_qt() -> str:
    """Say how to add Qt, which is left out on Arm Linux: many such systems have no wheel of it."""
    return Phrase(
        "The window needs Qt, which is not installed. Add --terminal for the viewer in this terminal, or add "
        "Qt, where this system has a wheel of it:\n  {python} -m pip install PySide6-Essentials pyqtgraph",
        python=shlex.quote(sys.executable),
    )


def explain_qt_failure(complaint: str) -> str:
    """Say why the window cannot start. Qt blames the cursor library for anything, so look for ourselves."""
    missing = [row for row in _LIBRARIES if not _loads(row[0])] if sys.platform == "linux" else []
    if missing:
        libraries, debian, fedora = (" ".join(dict.fromkeys(column)) for column in zip(*missing, strict=True))
        return Phrase(
            "The window needs system libraries that are missing: {libraries}\n"
            "  Debian, Ubuntu:  sudo apt-get install {debian}\n"
            "  Fedora, RHEL:    sudo dnf install {fedora}",
            libraries=libraries,
            debian=debian,
            fedora=fedora,
        )
    if "could not connect to display" in complaint:
        display = os.environ.get("DISPLAY", "")
        return Phrase("The display {name!r} does not answer. {advice}", name=display, advice=NO_DISPLAY)
    return Phrase("The window cannot start: {reason}", reason=complaint.strip())
