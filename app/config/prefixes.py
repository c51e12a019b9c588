"""Load what a log's own prefixes are learned by."""

import tomllib
from functools import cache

from ..parsers.lines.clues import Clues
from ..resources import RESOURCES


@cache
def load_clues() -> Clues:
    return Clues(tomllib.loads((RESOURCES / "prefixes.toml").read_text("utf-8")))
