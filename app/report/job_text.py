"""The table of jobs for a terminal, and as CSV."""

import csv
import io
from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from ..base.language import say, tr
from ..base.plain_text import blank_controls, spreadsheet_cell
from ..insights.jobs.causes import cause_of
from ..insights.jobs.hosts import blamed_host
from ..runs.jobs.results import EachVerdict
from .job_rows import (
    JobColumn,
    JobRow,
    RowState,
    column_titles,
    describe_counts,
    filled_columns,
    list_findings,
)
from .tones import Tone, paint

_GAP = "  "
_NARROWEST_CAUSE, _WIDEST_NAME = 30, 48
_MOST_DOUBTS = 5
_TONES: dict[RowState, Tone] = {
    "failed": "bad",
    "hung": "warning",
    "interrupted": "warning",
    "unreadable": "warning",
    "running": "accent",
    "ends": "muted",
    "finished": "good",
}
_CSV_COLUMNS = (
    *("name", "state", "outcome", "confidence", "step", "total_steps", "time", "rank", "host"),
    *("cause", "headline", "action", "advice", "attempts", "paths"),
)


def render_job_table(
    rows: Sequence[JobRow], together: EachVerdict, *, colour: bool, width: int | None
) -> str:
    """With no final newline. With a `width`, long causes and names are cut to fit. It masks nothing."""
    titles = column_titles()
    cells = {column: [row.cell(column) for row in rows] for column in filled_columns(rows)}
    widths = {column: max(map(cell_len, (titles[column], *own))) for column, own in cells.items()}
    if width is not None:
        widths["name"] = min(widths["name"], _WIDEST_NAME)
        excess = sum(widths.values()) + len(_GAP) * (len(widths) - 1) - width
        if "cause" in widths and excess > 0:
            widths["cause"] = max(min(widths["cause"], _NARROWEST_CAUSE), widths["cause"] - excess)

    def fitted(text: str, column: JobColumn, tone: Tone | None) -> str:
        size = widths[column]
        text = set_cell_size(text, size - 1) + "…" if cell_len(text) > size else set_cell_size(text, size)
        return paint(text, tone) if colour and tone else text

    lines = [_GAP.join(fitted(titles[column], column, "strong") for column in widths)]
    for place, row in enumerate(rows):
        tones = {"state": _TONES.get(row.state)}
        lines.append(_GAP.join(fitted(cells[column][place], column, tones.get(column)) for column in widths))
    lines += ["", describe_counts(rows), *(f"  {finding.text}" for finding in list_findings(together))]
    doubts = [f"  {job.name}: {say(job.doubt)}" for job in together.jobs if job.doubt]
    if doubts:
        lines += ["", tr("Unclear. To read paths as one job, give them with --one-job:")]
        lines += [*map(blank_controls, doubts[:_MOST_DOUBTS]), *["  …"] * (len(doubts) > _MOST_DOUBTS)]
    return "\n".join(line.rstrip() for line in lines)


def render_job_csv(rows: Sequence[JobRow]) -> str:
    """In English, like JSON. No cell can be taken for a formula."""
    out = io.StringIO()
    writer = csv.DictWriter(out, _CSV_COLUMNS, lineterminator="\n")
    writer.writeheader()
    for row in rows:
        values = _csv_values(row).items()
        writer.writerow({name: spreadsheet_cell(str(value)) for name, value in values if value is not None})
    return out.getvalue()


def _csv_values(row: JobRow) -> dict[str, object]:
    job, verdict = row.job, row.verdict
    values: dict[str, object] = {"name": row.name, "state": row.state}
    if job:
        values |= {
            "paths": " ".join(job.paths),
            "headline": job.error,
            "cause": None if job.is_ok else cause_of(job),
        }
    if verdict:
        failure = verdict.first_failure
        values |= {
            "outcome": verdict.outcome,
            "confidence": verdict.confidence,
            "step": verdict.progress.step,
            "total_steps": verdict.progress.total_steps,
            "time": (failure and failure.time) or verdict.progress.last_output,
            "rank": failure and failure.rank,
            "host": blamed_host(verdict),
            "headline": verdict.headline,
            "action": verdict.advice.action,
            "advice": verdict.advice.text,
            "attempts": verdict.attempts,
        }
    return values
