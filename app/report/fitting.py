"""Shorten a report until its page fits. It comes after masking, which needs whole texts."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from ..base.language import say, tr
from ..base.phrases import Phrase
from ..redaction.texts import map_texts
from .answer import listed
from .model import FrameRun, FullStack, KnownIssue, Passage, Report

_Item = TypeVar("_Item")
_SHORTEST_TEXT = 160
_SHRINKING = 0.7


def fit(report: Report, render: Callable[[Report], str], fits: Callable[[str], bool], scale: float) -> str:
    """Render a report, trimmed until it fits. `scale` is the share of the widest limits to begin with."""
    while not fits(page := render(_Trimmer(scale).trim(report))) and scale > 1e-4:
        scale *= _SHRINKING
    return page


class _Trimmer:
    def __init__(self, scale: float) -> None:
        self._scale = scale
        self._left_out: list[str] = []
        self._shortened = False

    def _limit(self, most: int) -> int:
        return max(1, round(most * self._scale))

    def _first(self, items: tuple[_Item, ...], most: int, title: str) -> tuple[_Item, ...]:
        if len(items) > self._limit(most):
            self._left_out.append(f"{title} ({len(items) - self._limit(most):,})")
        return items[: self._limit(most)]

    def _text(self, text: str, most: int = 8000) -> str:
        """Translate and shorten a text. Both ends are kept: a line's error is often at its end."""
        length = max(_SHORTEST_TEXT, self._limit(most))
        text = say(text)
        if len(text) <= length:
            return text
        self._shortened = True
        return f"{text[: length * 2 // 3]} … {text[-length // 3 :]}"

    def _passage(self, passage: Passage) -> Passage:
        """Keeps the lines nearest to those that are pointed at."""
        lines = passage.lines
        marked = [place for place, line in enumerate(lines) if line.marked] or [0]
        nearest = sorted(range(len(lines)), key=lambda place: min(abs(place - each) for each in marked))
        kept = set(nearest[: self._limit(200)])
        self._shortened |= len(kept) < len(lines)
        return replace(
            passage,
            lines=tuple(
                replace(
                    lines[place],
                    text=self._text(lines[place].text, 2000),
                    after_gap=place > min(kept) and (lines[place].after_gap or place - 1 not in kept),
                )
                for place in sorted(kept)
            ),
        )

    def _stack(self, stack: FullStack) -> FullStack:
        limit = self._limit(100)
        segments = [replace(each, frames=each.frames[:limit]) for each in stack.segments[:limit]]
        if rest := sum(each.frames_total for each in stack.segments[limit:]):
            segments.append(FrameRun(folded_as=Phrase("outer"), frames=(), frames_total=rest))
        return map_texts(replace(stack, segments=tuple(segments)), lambda text: self._text(text, 1200))

    def _issue(self, issue: KnownIssue) -> KnownIssue:
        """Markdown cannot be cut just anywhere, so a note is whole or only named."""
        body = issue.body if len(issue.body) <= self._limit(40_000) else ""
        rest = replace(issue, body="", matched=issue.matched[:8], urls=issue.urls[: self._limit(40)])
        return replace(map_texts(rest, self._text), body=body)

    def trim(self, report: Report) -> Report:
        verdict = replace(
            report.verdict,
            evidence=self._first(report.verdict.evidence, 100, tr("Evidence")),
            concerns=self._first(report.verdict.concerns, 100, tr("Concerns")),
            missing_evidence=self._first(
                report.verdict.missing_evidence, 100, tr("Looked for and not found")
            ),
            warnings=self._first(report.verdict.warnings, 100, tr("Warnings")),
        )
        # The user's own words are the last to go.
        annotations = tuple(
            replace(
                each,
                text=self._text(each.text, 100_000),
                quote=self._text(each.quote, 2000),
                passages=tuple(map(self._passage, each.passages)),
            )
            for each in self._first(report.annotations, 20_000, tr("Annotations"))
        )
        trimmed = replace(
            report,
            verdict=replace(map_texts(verdict, self._text), notes=verdict.notes),
            user_summary=self._text(report.user_summary, 400_000),
            opened=tuple(map(self._text, report.opened[:4])),
            annotations=annotations,
            passages=tuple(
                map(self._passage, self._first(report.passages, 40, tr("The log around the evidence")))
            ),
            full_stacks=tuple(map(self._stack, self._first(report.full_stacks, 40, tr("Stacks")))),
            known_issues=tuple(map(self._issue, self._first(report.known_issues, 12, tr("Known issues")))),
            environment=map_texts(self._first(report.environment, 600, tr("Settings")), self._text),
        )
        if self._shortened:
            self._left_out.append(tr("parts of long lines and passages"))
        if not self._left_out:
            return trimmed
        omission = tr("Left out for length: {parts}. The JSON report has them.", parts=listed(self._left_out))
        return replace(trimmed, omissions=(*report.omissions, omission))
