"""What `diagnose --compare` adds to the verdict."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..base.language import tr
from ..base.plain_text import blank_controls, clip
from ..insights.compare.good_run import Comparison, GoodRun, compare
from ..insights.messages.counting import Message, MessageCounter
from ..redaction.redactor import Redactor
from ..runs.snapshot import Snapshot

_MOST_ROWS, _LONGEST_ROW = 20, 200


def compare_with(good: GoodRun, snapshot: Snapshot, redact: bool) -> tuple[dict[str, Any], str]:
    """The comparison as JSON, and as text."""
    redactor = Redactor()
    redactor.learn_excerpts([*snapshot.excerpts, *good.excerpts])
    found = compare(snapshot, MessageCounter().update(snapshot), good, redactor.redact if redact else str)
    return _to_json(found, good, snapshot), "\n".join(_to_text(found, good, snapshot))


def _to_json(found: Comparison, good: GoodRun, snapshot: Snapshot) -> dict[str, Any]:
    def place(line_id: int | None) -> dict[str, Any]:
        file, line = (None, None) if line_id is None else snapshot.locate(line_id)
        return {"file": file, "line": line}

    def message(each: Message) -> dict[str, Any]:
        return {"text": each.example, "count": each.count_of_lines, "ranks": list(each.ranks)}

    return {
        "good_run_is_ok": good.is_healthy,
        "changes": [
            {
                "section": each.section,
                "name": each.name,
                "good": each.good,
                "now": each.now,
                **place(each.line_id),
            }
            for each in found.changes
        ],
        "new": [message(each) | place(each.line_id) for each in found.new],
        "missing": [message(each) for each in found.missing],
        "left_out": found.left_out,
        "sampled": found.sampled,
    }


def _to_text(found: Comparison, good: GoodRun, snapshot: Snapshot) -> Iterator[str]:
    absent = tr("(not printed)")
    changes = sorted(found.changes, key=lambda each: not (each.good and each.now))
    places = ["{}:{}".format(*snapshot.locate(each.line_id)) for each in found.new]
    yield tr("Compared with the good run")
    if not good.is_healthy:
        yield f"  {tr('The run chosen as good did not end well either.')}"
    yield from _section(
        tr("Versions and settings (good → this run)"),
        [f"{each.name}: {each.good or absent} → {each.now or absent}" for each in changes],
    )
    yield from _section(
        tr("New in this run"),
        [f"{place}  {each.example}" for place, each in zip(places, found.new, strict=True)],
    )
    yield from _section(tr("Missing from this run"), [each.example for each in found.missing])
    if found.sampled:
        yield f"  {tr('This comes from a sample of the logs.')}"


def _section(heading: str, rows: Sequence[str]) -> Iterator[str]:
    yield f"  {heading}"
    yield from (
        f"    {clip(blank_controls(row), _LONGEST_ROW)}" for row in rows[:_MOST_ROWS] or [tr("nothing")]
    )
    if len(rows) > _MOST_ROWS:
        yield f"    {tr('{count} more are not listed.', count=len(rows) - _MOST_ROWS)}"
