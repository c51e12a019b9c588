"""A verdict as the terminal shows it, in the language in use."""

import re
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from ..base.language import say, tr
from ..base.plain_text import clip, printable
from ..base.progress import Concern
from ..base.verdict import Evidence, StackSummary, Verdict
from . import answer
from .tables import VerdictTable, verdict_tables
from .tones import Tone, paint
from .wrapping import pad, wrap

_MOST_SUMMARY_LINES, _MOST_FRAMES, _MOST_STACKS, _MOST_ITEMS = 12, 10, 2, 12
_LONGEST_TEXT = 1000
_WIDEST_PLACE, _WIDEST_CELL, _NARROWEST_TEXT = 32, 40, 20
_BULLET = re.compile(r"[-*+] |\d+\. ")


def render_text(verdict: Verdict, *, colour: bool = False, width: int = 100) -> str:
    """Lay a verdict out, with no final newline. It masks nothing: use `redact_verdict` first."""
    page = _TextPage(verdict, colour, max(40, min(width, 120)))
    sections = (
        page.head(),
        page.summary(),
        page.wrapped(verdict.explanation, 0),
        page.points(tr("Concerns"), verdict.concerns, "warning"),
        page.advice(),
        page.what_to_try(),
        page.points(tr("Evidence"), verdict.evidence),
        page.items(tr("Looked for and not found"), verdict.missing_evidence),
        page.ranks(),
        *map(page.table, verdict_tables(verdict, _MOST_ITEMS)),
        *map(page.stack, verdict.stacks[:_MOST_STACKS]),
        page.other_stacks(),
        page.notes(),
        page.items(tr("Warnings"), verdict.warnings, "warning"),
    )
    return "\n\n".join(filter(None, map("\n".join, sections)))


def _one_line(text: str) -> str:
    return clip(" ".join(printable(say(text)).split()), _LONGEST_TEXT)


class _TextPage:
    def __init__(self, verdict: Verdict, colour: bool, width: int) -> None:
        self._verdict, self._colour, self._width = verdict, colour, width
        self._lead_note = answer.lead_note(verdict)

    def _paint(self, text: str, *tones: Tone) -> str:
        return paint(text, *tones) if self._colour else text

    def wrapped(self, text: str, indent: int = 2, label: str = "", *label_tones: Tone) -> Iterator[str]:
        """Wrap and indent a text. `label` stands in the first line's indent, or above if it is too wide."""
        rows = wrap(_one_line(text), max(_NARROWEST_TEXT, self._width - indent))
        room = indent - 2 - cell_len(label)
        if label:
            beside = " " * room + rows.pop(0) if rows and room > 0 else ""
            yield f"  {self._paint(label, *label_tones)}{beside}"
        yield from (" " * indent + row for row in rows)

    def _more(self, count: int) -> Iterator[str]:
        if count > 0:
            yield self._paint("  " + tr("… and {count} more", count=f"{count:,}"), "muted")

    def head(self) -> Iterator[str]:
        verdict = self._verdict
        tone = answer.tone_of(verdict)
        yield self._paint(_one_line(verdict.headline), "strong", *([] if tone == "muted" else [tone]))
        facts = answer.listed([answer.outcome_word(verdict.outcome), *answer.verdict_facts(verdict)])
        yield from (self._paint(row, "muted") for row in self.wrapped(facts, 0))
        for line in answer.progress_lines(verdict):
            yield from self.wrapped(line, 0)

    def summary(self) -> Iterator[str]:
        if failure := self._verdict.first_failure:
            lines = [line for line in printable(say(failure.summary)).splitlines() if line.strip()]
            # Not wrapped, so that it can be copied or searched for as the log has it.
            for line in lines[:_MOST_SUMMARY_LINES]:
                yield "  " + self._paint(clip(line, _LONGEST_TEXT), "strong")
            yield from self._more(len(lines) - _MOST_SUMMARY_LINES)
            if place := _one_line(answer.describe_place(failure.file, failure.line)):
                yield "  " + self._paint(place, "accent")
            if failure.frame:
                frame = self._paint(_one_line(answer.describe_frame(failure.frame)), "accent")
                yield "  " + tr("Your code: {frame}", frame=frame)

    def advice(self) -> Iterator[str]:
        if self._verdict.advice.text:
            yield self._paint(tr("What to do"), "strong")
            yield from self.wrapped(self._verdict.advice.text)

    def what_to_try(self) -> Iterator[str]:
        if note := self._lead_note:
            title = tr("What to try: {title}", title=_one_line(note.title))
            yield from (self._paint(row, "strong") for row in self.wrapped(title, 0))
            for line in say(note.what_to_try).splitlines()[:_MOST_ITEMS]:
                bullet = _BULLET.match(line)
                yield from self.wrapped(line[bullet.end() :], 4, "-") if bullet else self.wrapped(line)

    def points(self, title: str, points: Sequence[Evidence | Concern], *tones: Tone) -> Iterator[str]:
        """List sentences, each beside its place in the logs."""
        shown = points[:_MOST_ITEMS]
        places = [_one_line(answer.describe_place(each.file, each.line)) or "-" for each in shown]
        indent = 4 + max((size for size in map(cell_len, places) if size <= _WIDEST_PLACE), default=0)
        if shown:
            yield self._paint(title, "strong", *tones)
        for place, each in zip(places, shown, strict=True):
            yield from self.wrapped(each.text, indent, place, "accent")
        yield from self._more(len(points) - _MOST_ITEMS)

    def items(self, title: str, texts: Sequence[str], *tones: Tone) -> Iterator[str]:
        if texts:
            yield self._paint(title, "strong", *tones)
        for text in texts[:_MOST_ITEMS]:
            yield from self.wrapped(text, 4, "-")
        yield from self._more(len(texts) - _MOST_ITEMS)

    def ranks(self) -> Iterator[str]:
        if groups := answer.group_by_role(self._verdict):
            yield self._paint(tr("Ranks"), "strong")
        for group in groups:
            yield from self.wrapped(group.owners, 11, answer.role_word(group.role), group.tone)

    def table(self, table: VerdictTable) -> Iterator[str]:
        """Line a table up. Its last column takes the room that is left, and wraps."""
        yield self._paint(table.title, "strong")
        rows = [
            [_one_line(cell) for cell in cells] for cells in (table.header, *(r.cells for r in table.rows))
        ]
        widths = [min(_WIDEST_CELL, max(map(cell_len, column))) for column in zip(*rows, strict=True)][:-1]
        tones: list[list[Tone]] = [["muted"]]
        tones += [["warning"] if row.marked else [] for row in table.rows]
        indent = 2 + sum(widths) + 2 * len(widths)
        for cells, tone in zip(rows, tones, strict=True):
            label = "  ".join(pad(clip(cell, size), size) for cell, size in zip(cells, widths, strict=False))
            fits = indent + min(cell_len(cells[-1]), _NARROWEST_TEXT) <= self._width
            lines = self.wrapped(cells[-1], indent if fits else 6, label)
            yield from (self._paint(line.rstrip(), *tone) for line in lines)
        yield from (self._paint(row, "muted") for row in self.wrapped(table.caption))

    def stack(self, stack: StackSummary) -> Iterator[str]:
        shown = stack.frames_shown[:_MOST_FRAMES]
        owners = answer.describe_owners(stack.ranks, stack.pids)
        title = tr("Stack of {owners}", owners=owners) if owners else tr("Stack")
        extent = tr(
            "({shown} of {total} frames, innermost first)", shown=len(shown), total=stack.frames_total
        )
        yield f"{self._paint(title, 'strong')} {self._paint(extent, 'muted')}"
        yield from ("  " + clip(_one_line(frame), self._width - 2) for frame in shown)

    def other_stacks(self) -> Iterator[str]:
        if (count := len(self._verdict.stacks) - _MOST_STACKS) > 0:
            text = tr("Other stacks: {count}. See --json, a report or the window.", count=count)
            yield self._paint(text, "muted")

    def notes(self) -> Iterator[str]:
        verdict = self._verdict
        aside = [note for note in verdict.notes if answer.is_beside_the_point(note.role, verdict)]
        notes = [note for note in verdict.notes if note not in aside]
        if notes:
            yield self._paint(tr("Known issues") if len(notes) > 1 else tr("Known issue"), "strong")
        for note in notes[:_MOST_ITEMS]:
            title = say(note.title)
            kinds = {
                "victim": tr("{title} (victim)", title=title),
                "harmless": tr("{title} (harmless)", title=title),
            }
            yield from self.wrapped(kinds.get(note.role, title))
            yield self._paint(f"    paddlelogview notes show {_one_line(note.id)}", "muted")
            links = note.urls[:2] if note is notes[0] else ()
            yield from (f"    {self._paint(_one_line(url), 'accent')}" for url in links)
        if aside:
            text = tr("Harmless, also in these logs: {notes}", notes=answer.listed(note.id for note in aside))
            yield from (self._paint(row, "muted") for row in self.wrapped(text, 2 if notes else 0))
