"""One report on many jobs: as a page, as Markdown or as JSON."""

import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..base.language import say
from ..base.plain_text import clip, printable
from ..base.textfiles import refuse_own_file, write_atomically
from ..resources import RESOURCES
from ..runs.jobs.results import EachVerdict
from .export import format_of
from .html import render_page
from .job_rows import JobRow, column_titles, describe_counts, filled_columns, list_findings
from .markdown_text import prose, table_row

_CURVE_WIDTH, _CURVE_HEIGHT = 100, 20
_LONGEST_SUMMARY = 1500


def write_job_report(rows: Sequence[JobRow], together: EachVerdict, path: Path) -> None:
    """It masks nothing. Raises InputError, and then leaves any file at `path` as it was."""
    render = {"html": _render_html, "md": _render_markdown, "json": _render_json}[format_of(path)]
    refuse_own_file(path, (Path(log.path) for row in rows for log in row.status.found.logs))
    write_atomically(path, render(rows, together).encode(errors="replace"))


def _render_json(_: Sequence[JobRow], together: EachVerdict) -> str:
    return json.dumps(together.to_json(), ensure_ascii=False, indent=1) + "\n"


def _render_html(rows: Sequence[JobRow], together: EachVerdict) -> str:
    return render_page(
        "jobs.html",
        extra_style=(RESOURCES / "templates" / "jobs.css").read_text("utf-8"),
        title=describe_counts(rows),
        findings=list_findings(together),
        remarks=[printable(say(warning)) for warning in together.warnings],
        titles=column_titles(),
        columns=filled_columns(rows),
        rows=rows,
        curve_points=_curve_points,
        sentences=_sentences,
        error_text=_error_text,
    )


def _curve_points(curve: Sequence[float]) -> str:
    """For an SVG polyline. It stops at the first value that is no number."""
    count = next((place for place, value in enumerate(curve) if not math.isfinite(value)), len(curve))
    if count < 2:
        return ""
    low, high = min(curve[:count]), max(curve[:count])
    heights = [(value - low) / (high - low) if high > low else 0.5 for value in curve[:count]]
    return " ".join(
        f"{_CURVE_WIDTH * place / (len(curve) - 1):.1f},{_CURVE_HEIGHT * (1 - height):.1f}"
        for place, height in enumerate(heights)
    )


def _sentences(row: JobRow) -> list[str]:
    """What there is to say of a job beyond its row; nothing, if all is well."""
    verdict, job = row.verdict, row.job
    texts = [job.error, job.doubt] if job else []
    if verdict and verdict.outcome != "ok":
        texts = [verdict.headline, verdict.explanation, verdict.advice.text, *verdict.warnings, *texts]
    elif verdict:
        texts = [*(concern.text for concern in verdict.concerns), *texts]
    return [printable(say(text)) for text in texts if text]


def _error_text(row: JobRow) -> str:
    failure = row.verdict.first_failure if row.verdict else None
    if failure is None:
        return ""
    place = f"\n\n{failure.file}:{failure.line}" if failure.file and failure.line else ""
    return printable(clip(say(failure.summary), _LONGEST_SUMMARY) + place)


def _render_markdown(rows: Sequence[JobRow], together: EachVerdict) -> str:
    return "\n".join(_markdown_lines(rows, together)) + "\n"


def _markdown_lines(rows: Sequence[JobRow], together: EachVerdict) -> Iterator[str]:
    columns, titles = filled_columns(rows), column_titles()
    yield f"## {prose(describe_counts(rows))}\n"
    for text in (*(finding.text for finding in list_findings(together)), *map(say, together.warnings)):
        yield f"- {prose(printable(text))}"
    yield "\n" + table_row(titles[column] for column in columns)
    yield "|---" * len(columns) + "|"
    for row in rows:
        yield table_row(map(row.cell, columns))
    for row in rows:
        if sentences := _sentences(row):
            yield f"\n### {prose(row.cell('name'))}\n"
            yield "\n\n".join(map(prose, sentences))
