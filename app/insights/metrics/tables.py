"""Metrics as text: every reading as CSV, or a summary."""

import csv
import io
import math
from collections.abc import Iterable
from typing import Any, TextIO

import msgspec
import numpy as np
from numpy.typing import NDArray

from ...base.plain_text import blank_controls, spreadsheet_cell
from ...base.ranges import describe_ranges
from ...index.line_ids import INDEX_BITS, INDEX_MASK
from ...runs.snapshot import Snapshot
from .series import Floats, Metric

_ROWS_AT_ONCE = 1 << 16


def _cell(text: str) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="").writerow([spreadsheet_cell(text)])
    return out.getvalue()


def _texts(numbers: NDArray[Any]) -> list[str]:
    """msgspec writes a list of numbers several times faster than `repr` does."""
    texts = msgspec.json.encode(numbers.tolist()).decode()[1:-1].split(",")
    for place in np.flatnonzero(~np.isfinite(numbers)).tolist():
        texts[place] = str(numbers[place])
    return texts


def _counters(numbers: Floats) -> list[str]:
    if np.isnan(numbers).all():
        return [""] * len(numbers)
    if (np.abs(numbers) < 1e15).all() and (numbers == np.trunc(numbers)).all():
        return _texts(numbers.astype(np.int64))
    return ["" if math.isnan(number) else f"{number:.15g}" for number in numbers.tolist()]


def write_csv(metrics: Iterable[Metric], snapshot: Snapshot, out: TextIO) -> None:
    files = [_cell(log.name) for log in snapshot.logs]
    out.write("name,rank,epoch,step,value,file,line\n")
    for metric in metrics:
        for series in metric.series:
            lead = f"{_cell(metric.name)},{'' if series.rank is None else series.rank}"
            for start in range(0, len(series.x), _ROWS_AT_ONCE):
                rows = series.readings[start : start + _ROWS_AT_ONCE]
                columns = zip(
                    _counters(rows["epoch"]),
                    _counters(rows["step"]),
                    _texts(rows["value"]),
                    map(files.__getitem__, (rows["line_id"] >> INDEX_BITS).tolist()),
                    _texts((rows["line_id"] & INDEX_MASK) + 1),
                    strict=True,
                )
                out.write(f"{lead}," + f"\n{lead},".join(map(",".join, columns)) + "\n")


def summarize(metrics: Iterable[Metric], names_sampled: bool) -> str:
    rows, findings = [("name", "ranks", "readings", "first", "last")], []
    for metric in metrics:
        if metric.series:
            name = blank_controls(metric.name)
            ranks = describe_ranges(each.rank for each in metric.series if each.rank is not None) or "-"
            count, values = sum(len(each.x) for each in metric.series), metric.series[0].values
            rows.append((name, ranks, str(count), f"{values[0]:.6g}", f"{values[-1]:.6g}"))
            findings += [blank_controls(finding.text) for finding in metric.findings]
    if len(rows) == 1:
        return "No metrics were found in these logs."
    widths = [max(len(row[column]) for row in rows) for column in range(len(rows[0]))]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    if names_sampled:
        findings.append("The names come from a sample of the logs. --csv looks at every line.")
    return "\n".join([*table, *[""] * bool(findings), *findings])
