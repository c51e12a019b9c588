"""Load what a log's own prefixes are learned by."""

from functools import cache

from ..base.cache import parse_shipped
from ..parsers.lines.clues import Clues
from ..resources import RESOURCES


@cache
def load_clues() -> Clues:
    return Clues(parse_shipped((RESOURCES / "prefixes.toml").read_text("utf-8")))
