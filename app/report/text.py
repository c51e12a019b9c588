"""A verdict as the terminal shows it."""

import textwrap
from collections.abc import Iterator

from ..base.plain_text import clip, count_of, printable
from ..base.verdict import StackSummary, Verdict
from .wording import describe_owners, describe_place, ranks_by_role, verdict_facts

_BOLD, _DIM, _RED, _GREEN, _YELLOW, _CYAN = "1", "2", "1;31", "1;32", "1;33", "36"
_OUTCOME_STYLES = {"failed": _RED, "hung": _YELLOW, "interrupted": _YELLOW, "ok": _GREEN}
_ROLE_STYLES = {"cause": _RED, "silent": _YELLOW, "victim": "33", "stopped": _DIM, "fine": "32"}
_MOST_SUMMARY_LINES, _MOST_FRAMES, _MOST_STACKS, _MOST_ITEMS = 12, 10, 2, 12
_LONGEST_TEXT = 1000
_WIDEST_PLACE = 32


def render_text(verdict: Verdict, *, colour: bool = False, width: int = 100) -> str:
    """With no final newline. It masks nothing: pass the verdict through `redact_verdict` first."""
    page = _Page(verdict, colour, max(40, min(width, 120)))
    sections = (
        page.head(),
        page.summary(),
        page.explanation(),
        page.evidence(),
        page.ranks(),
        *(page.stack(stack) for stack in verdict.stacks[:_MOST_STACKS]),
        page.other_stacks(),
        page.notes(),
        page.warnings(),
    )
    return "\n\n".join(filter(None, map("\n".join, sections)))


def _one_line(text: str) -> str:
    return clip(" ".join(printable(text).split()), _LONGEST_TEXT)


class _Page:
    def __init__(self, verdict: Verdict, colour: bool, width: int) -> None:
        self._verdict, self._colour, self._width = verdict, colour, width

    def _styled(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self._colour and style and text else text

    def _wrapped(self, text: str, indent: int = 2, label: str = "", label_style: str = "") -> Iterator[str]:
        """`label` stands in the first line's indent. Paths and links are never broken."""
        rows = textwrap.wrap(
            _one_line(text), max(20, self._width - indent), break_long_words=False, break_on_hyphens=False
        )
        if len(label) + 3 > indent and label:
            yield f"  {self._styled(label, label_style)}"
        elif label and rows:
            yield f"  {self._styled(label, label_style)}{' ' * (indent - 2 - len(label))}{rows.pop(0)}"
        yield from (" " * indent + row for row in rows)

    def _more(self, count: int, noun: str) -> Iterator[str]:
        if count > 0:
            yield self._styled(f"  … and {count_of(count, f'more {noun}')}", _DIM)

    def head(self) -> Iterator[str]:
        yield self._styled(_one_line(self._verdict.headline), _OUTCOME_STYLES[self._verdict.outcome])
        facts = ", ".join([self._verdict.outcome, *verdict_facts(self._verdict)])
        yield from (self._styled(row, _DIM) for row in self._wrapped(facts, 0))

    def summary(self) -> Iterator[str]:
        if failure := self._verdict.first_failure:
            lines = [line for line in printable(failure.summary).splitlines() if line.strip()]
            # Not wrapped, so that it can be copied or searched for as the log has it.
            for line in lines[:_MOST_SUMMARY_LINES]:
                yield "  " + self._styled(clip(line, _LONGEST_TEXT), _BOLD)
            yield from self._more(len(lines) - _MOST_SUMMARY_LINES, "line")
            if place := _one_line(describe_place(failure.file, failure.line)):
                yield "  " + self._styled(place, _CYAN)

    def explanation(self) -> Iterator[str]:
        return self._wrapped(self._verdict.explanation, 0)

    def evidence(self) -> Iterator[str]:
        shown = self._verdict.evidence[:_MOST_ITEMS]
        places = [_one_line(describe_place(each.file, each.line)) for each in shown]
        indent = 4 + max((len(place) for place in places if len(place) <= _WIDEST_PLACE), default=0)
        if shown:
            yield self._styled("Evidence", _BOLD)
        for place, each in zip(places, shown, strict=True):
            yield from self._wrapped(each.text, indent, place or "-", _CYAN)
        yield from self._more(len(self._verdict.evidence) - _MOST_ITEMS, "point")

    def ranks(self) -> Iterator[str]:
        if roles := ranks_by_role(self._verdict):
            yield self._styled("Ranks", _BOLD)
        for role, owners in roles.items():
            yield from self._wrapped(owners, 11, role, _ROLE_STYLES[role])

    def stack(self, stack: StackSummary) -> Iterator[str]:
        shown = stack.frames_shown[:_MOST_FRAMES]
        owners = describe_owners(stack.ranks, stack.pids)
        extent = f"({len(shown)} of {count_of(stack.frames_total, 'frame')}, innermost first)"
        title = f"Stack of {owners}" if owners else "Stack"
        yield f"{self._styled(title, _BOLD)} {self._styled(extent, _DIM)}"
        yield from ("  " + clip(_one_line(frame), self._width - 2) for frame in shown)

    def other_stacks(self) -> Iterator[str]:
        if (count := len(self._verdict.stacks) - _MOST_STACKS) > 0:
            yield self._styled(f"{count_of(count, 'other stack')}: see --json, a report or the window.", _DIM)

    def notes(self) -> Iterator[str]:
        if notes := self._verdict.notes:
            yield self._styled("Known issues" if len(notes) > 1 else "Known issue", _BOLD)
        for note in notes[:_MOST_ITEMS]:
            yield from self._wrapped(note.title if note.role == "cause" else f"{note.title} ({note.role})")
            yield self._styled(f"    paddlelogview notes show {_one_line(note.id)}", _DIM)
            yield from (f"    {self._styled(_one_line(url), _CYAN)}" for url in note.urls[:2])

    def warnings(self) -> Iterator[str]:
        if warnings := self._verdict.warnings:
            yield self._styled("Warnings", _YELLOW)
        for warning in warnings[:_MOST_ITEMS]:
            yield from self._wrapped(warning, 4, "-")
        yield from self._more(len(warnings) - _MOST_ITEMS, "warning")
