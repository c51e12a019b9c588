"""A verdict as a notebook shows it. Notebooks are saved and shared, so secrets are masked."""

from ..base.plain_text import printable
from ..base.verdict import Verdict
from ..notes.rendering import render_markdown
from ..redaction.redactor import redact_verdict
from ..redaction.texts import map_texts, rewriting
from . import answer
from .markdown import answer_blocks, evidence_blocks, join_blocks
from .text import render_text

_BORDERS = {"bad": "#d63c4a", "warning": "#e0a030", "good": "#2f9e57", "muted": "#8b949e"}


def _masked(verdict: Verdict) -> Verdict:
    return redact_verdict(map_texts(verdict, rewriting(printable)))


def notebook_html(verdict: Verdict) -> str:
    """Render the top of the Markdown report. It brings no style sheet, so it takes the notebook's theme."""
    verdict = _masked(verdict)
    blocks = (*answer_blocks(verdict, answer.verdict_facts(verdict)), *evidence_blocks(verdict))
    style = f"border-left: 4px solid {_BORDERS[answer.tone_of(verdict)]}; padding-left: 1em"
    # The classes keep MathJax from reading a log's dollar signs as formulas.
    body = render_markdown(join_blocks(blocks), top_heading=3)
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">\n{body}</div>'


def notebook_text(verdict: Verdict) -> str:
    return render_text(_masked(verdict))
