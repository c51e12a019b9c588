"""What a run is called, in a window's title and in reports."""

import re
from collections.abc import Sequence

from ..base.phrases import Phrase

_PLAIN_NAMES = ("log", "logs", "output", "outputs")


def short_name(paths: Sequence[str]) -> str:
    """Give `ernie/log` for `/data/ernie/log`, since most log folders have the same name."""
    parts = re.split(r"[\\/]", paths[0].rstrip("/\\") or paths[0])
    name = "/".join(parts[-2:]) if parts[-1].lower() in _PLAIN_NAMES else parts[-1] or paths[0]
    return Phrase("{name} and {count} more", name=name, count=len(paths) - 1) if len(paths) > 1 else name
