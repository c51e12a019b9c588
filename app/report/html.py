"""A report as one page that needs no script and no network."""

import base64
import hashlib
from functools import cache

import jinja2
from markupsafe import Markup

from ..base.plain_text import clip, count_of
from ..notes.rendering import render_markdown
from ..resources import RESOURCES
from . import captions, plots, wording
from .fitting import fit
from .model import Report

MOST_BYTES = 1_900_000
_TEMPLATES = RESOURCES / "templates"


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style = (_TEMPLATES / "report.css").read_text("utf-8")
    environment.globals.update(
        captions=captions,
        plots=plots,
        wording=wording,
        clip=clip,
        count_of=count_of,
        note_html=lambda body: Markup(render_markdown(body)),
        style=Markup(style),
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
    )
    return environment.get_template("report.html")


def _render(report: Report) -> str:
    anchors = {
        (passage.file, line.line): f"p{number}-{line.line}"
        for number, passage in enumerate(report.passages)
        for line in passage.lines
    }
    return _template().render(report=report, verdict=report.verdict, anchors=anchors)


def render_html(report: Report) -> str:
    return fit(report, _render, lambda page: len(page.encode()) <= MOST_BYTES, scale=1.0)
