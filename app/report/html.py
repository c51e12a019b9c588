"""A report as one page that needs no script and no network."""

import base64
import hashlib
from functools import cache

import jinja2
from markupsafe import Markup

from ..base.language import language, say, tr
from ..base.plain_text import clip
from ..insights.metrics.series import describe_axis
from ..notes.rendering import render_markdown
from ..resources import RESOURCES
from . import answer, captions, plots
from .fitting import fit
from .model import Report
from .tables import verdict_tables

MOST_BYTES = 1_900_000
_MOST_ROWS = 100
_TEMPLATES = RESOURCES / "templates"


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: say(value) if isinstance(value, str) else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        answer=answer,
        captions=captions,
        plots=plots,
        clip=clip,
        describe_axis=describe_axis,
        tr=tr,
        say=say,
        language=language,
        note_html=lambda body: Markup(render_markdown(say(body))),
    )
    return environment


def render_page(template: str, extra_style: str = "", **values: object) -> str:
    """Fill a template. Every text that it prints is translated and escaped."""
    style = (_TEMPLATES / "report.css").read_text("utf-8") + extra_style
    style_hash = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    return _environment().get_template(template).render(style=Markup(style), style_hash=style_hash, **values)


def _render(report: Report) -> str:
    anchors = {
        (passage.file, line.line): f"p{number}-{line.line}"
        for number, passage in enumerate(report.passages)
        for line in passage.lines
    }
    tables = verdict_tables(report.verdict, _MOST_ROWS)
    return render_page("report.html", report=report, verdict=report.verdict, tables=tables, anchors=anchors)


def render_html(report: Report) -> str:
    return fit(report, _render, lambda page: len(page.encode()) <= MOST_BYTES, scale=1.0)
