"""Load the formats and failure patterns that we ship, and the user's own."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from .parsers.excerpt import Marker
from .parsers.formats import FormatSet, build_format
from .resources import RESOURCES


@dataclass(frozen=True)
class Knowledge:
    formats: FormatSet
    markers: tuple[Marker, ...]
    problems: tuple[str, ...] = ()
    """What is wrong with the user's files."""


def load_knowledge(format_files: tuple[Path, ...] = ()) -> Knowledge:
    paths = (*format_files, RESOURCES / "formats.toml")
    tables = [table for path in paths for table in tomllib.loads(path.read_text("utf-8"))["format"]]
    headings = ("Traceback (most recent call last)", "Error Message Summary")
    markers = tuple(Marker(heading, opens_block=True) for heading in headings)
    return Knowledge(FormatSet([build_format(table) for table in tables]), markers)
