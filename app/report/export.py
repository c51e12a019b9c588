"""Write a report in the format that a file's name asks for."""

import json
from dataclasses import asdict
from pathlib import Path

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..base.textfiles import refuse_own_file, write_atomically
from ..sources.listing import Listing
from .html import render_html
from .markdown import render_markdown
from .model import Report

_SUFFIXES = {".html": "html", ".htm": "html", ".md": "md", ".markdown": "md", ".json": "json"}


def format_of(path: Path) -> str:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(Phrase("{path}: a report's name must end in .html, .md or .json", path=str(path)))
    return _SUFFIXES[path.suffix.lower()]


def render_json(report: Report) -> str:
    """What `diagnose --json` prints, and the report's other fields beside it."""
    fields = {name: value for name, value in asdict(report).items() if name != "verdict"}
    return json.dumps(report.verdict.to_json() | fields, ensure_ascii=False, indent=1) + "\n"


def write_report(report: Report, path: Path, listing: Listing) -> None:
    """Write the file, or raise InputError and leave any file at `path` as it was."""
    render = {"html": render_html, "md": render_markdown, "json": render_json}[format_of(path)]
    refuse_own_file(path, listing.own_paths())
    write_atomically(path, render(report).encode())
