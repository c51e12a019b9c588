"""Read steps, checkpoints and phases from a line's message, by the patterns of `progress.toml`."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, cast

from ..lines.excerpt import Marker
from ..lines.formats import ZERO_DIGITS
from .model import Phase, Saved, Step

Span = tuple[int, int]

_LONGEST_RECORD = 2000
_LAST_STATES, _SPREAD_STATES = 48, 16
"""How many states of a bar that is redrawn on one line are read."""
_LAST_CHARACTERS, _REMEMBERED_CHARACTERS = 8192, 400
_COUNTERS = ("step", "epoch", "rank")
_TIMES = ("seconds", "data_seconds", "seconds_left", "elapsed")
_SECONDS_A_DAY = 86_400


class _Layout(NamedTuple):
    """Where a step line keeps its numbers. Lines that differ only in their digits share one."""

    spans: dict[str, Span]
    losses: tuple[Span, ...]
    hides_nan: bool
    should_fall: bool
    is_bare_bar: bool


class StepReader:
    """Compiles a pattern when it is first needed. Any thread may use it."""

    def __init__(self, document: Mapping[str, Any]) -> None:
        self.markers = tuple(map(Marker, document["markers"]))
        self.usual_words: list[str] = document["usual_words"]
        self._sources: Mapping[str, list[str]] = document["patterns"]
        self._shorthands: Mapping[str, str] = document["shorthands"]
        self._compiled: dict[str, list[re.Pattern[str]]] = {}
        self._layout = lru_cache(maxsize=8192)(self._find_layout)
        self._remembered_last = lru_cache(maxsize=1 << 16)(self._last)
        self._marked = re.compile("|".join(map(re.escape, document["markers"]))).search

    def steps(self, text: str) -> list[Step]:
        """The training steps of a line, in order. Of a bar that was redrawn very often, a sample."""
        records = _records(text)
        earlier, last = records[:-_LAST_STATES], records[-_LAST_STATES:]
        records = earlier[:: len(earlier) // _SPREAD_STATES + 1] + last
        return [step for record in records if (step := self._read(record))]

    def last(self, text: str) -> Step | None:
        """The last training step of a line. The sample, the verdict, the notes and the progress all ask."""
        return self._remembered_last(text) if len(text) < _REMEMBERED_CHARACTERS else self._last(text)

    def _last(self, text: str) -> Step | None:
        return next(filter(None, map(self._read, reversed(_records(text[-_LAST_CHARACTERS:])))), None)

    def counters(self, text: str) -> dict[str, Span]:
        """Where the text has its `step`, `total`, `epoch`, `total_epochs` and `rank`."""
        return self._spans(_COUNTERS, text)

    def is_evaluation(self, text: str) -> bool:
        return self._search("evaluation", text) is not None

    def checkpoint(self, text: str) -> Saved | None:
        """The checkpoint that a line says is written or resumed from."""
        if not self._marked(text):
            return None
        text = _records(text[-_LONGEST_RECORD:].rstrip())[-1]
        resumed = self._search("resumed", text)
        found = resumed or self._search("saved", text)
        if found is None or self._search("not_saved", text):
            return None
        path, step = found.groupdict().get("path"), found.groupdict().get("step")
        if path and (named := self._search("step_in_path", path)):
            # What follows is one of the files inside the checkpoint.
            path, step = path[: named.end()], named["step"]
        return Saved(path, int(step) if step else None, resumed is not None)

    def phase(self, text: str) -> Phase | None:
        """The work between steps that a line announces or shows."""
        record = _records(text[-_LONGEST_RECORD:].rstrip())[-1]
        if self.ends_phase(record):
            return None
        if self.is_evaluation(record):
            return "evaluating"
        phases = ("saving", "evaluating", "compiling", "loading")
        return next((cast(Phase, each) for each in phases if self._search(each, record)), None)

    def ends_phase(self, text: str) -> bool:
        return self._search("phase_over", text[-_LONGEST_RECORD:]) is not None

    def planned_steps(self, text: str) -> int | None:
        """The number of steps that a line of the job's settings announces."""
        found = self._marked(text) and self._search("planned_steps", text)
        return int(found["total"].replace(",", "")) if found else None

    def _read(self, record: str) -> Step | None:
        record = record[:_LONGEST_RECORD]
        layout = self._layout(record.encode(errors="replace").translate(ZERO_DIGITS))
        if layout is None:
            return None
        texts = {name: record[start:end] for name, (start, end) in layout.spans.items()}
        losses = [float(record[start:end]) for start, end in layout.losses]
        is_nan = not all(map(math.isfinite, losses)) or (layout.hides_nan and losses[:1] == [0])
        return Step(
            number=_count(texts.get("step")),
            total=_count(texts.get("total")),
            epoch=float(texts["epoch"]) if "epoch" in texts else None,
            total_epochs=_count(texts.get("total_epochs")),
            rank=_count(texts.get("rank")),
            loss=losses[0] if losses else None,
            seconds=_step_seconds(texts),
            data_seconds=_seconds(texts.get("data_seconds")),
            seconds_left=_seconds(texts.get("seconds_left"), texts.get("days_left")),
            elapsed=_seconds(texts.get("elapsed")),
            nan=is_nan if losses else None,
            should_fall=layout.should_fall,
            is_bare_bar=layout.is_bare_bar,
        )

    def _find_layout(self, shape: bytes) -> _Layout | None:
        text = shape.decode()
        if not self._search("may_be_step", text) or self._search("not_a_step", text):
            return None
        if self.is_evaluation(text):
            return None
        whole_losses = tuple(self._all_spans("loss", text))
        losses = whole_losses or tuple(self._all_spans("other_loss", text))
        spans = self.counters(text)
        bar = self._search("bar", text)
        title = bar["title"].strip() if bar else ""
        if bar and title and not losses and not self._search("training_title", title):
            return None
        if bar or losses:
            # A lone `loss: 1.0` is a setting.
            is_step = "step" in spans or "epoch" in spans or text.count(".") > 1
        else:
            is_step = "step" in spans and self._search("training", text) is not None
        if not is_step:
            return None
        # A bar of epochs times epochs.
        times = ("seconds_left",) if bar and "step" not in spans and "total_epochs" in spans else _TIMES
        return _Layout(
            spans | self._spans(times, text),
            losses,
            hides_nan=self._search("nan_gradient", text) is not None,
            should_fall=bool(whole_losses) and not self._search("restless_loss", text),
            is_bare_bar=bool(bar and not title and not losses),
        )

    def _patterns(self, name: str) -> list[re.Pattern[str]]:
        if name not in self._compiled:
            self._compiled[name] = [self._compile(source) for source in self._sources[name]]
        return self._compiled[name]

    def _compile(self, source: str) -> re.Pattern[str]:
        for shorthand, expansion in self._shorthands.items():
            source = source.replace(f"{{{shorthand}}}", expansion)
        return re.compile(source, re.IGNORECASE | re.ASCII)

    def _search(self, name: str, text: str) -> re.Match[str] | None:
        """The match of the first pattern of that name that has one."""
        return next(filter(None, (pattern.search(text) for pattern in self._patterns(name))), None)

    def _spans(self, names: tuple[str, ...], text: str) -> dict[str, Span]:
        matches = filter(None, (self._search(name, text) for name in names))
        return {
            group: found.span(group)
            for found in matches
            for group, value in found.groupdict().items()
            if value
        }

    def _all_spans(self, name: str, text: str) -> Iterator[Span]:
        return (found.span(name) for pattern in self._patterns(name) for found in pattern.finditer(text))


def _records(text: str) -> list[str]:
    """Split a line into a bar's states, and the message that follows a bar which left its line open."""
    if "]" in text:
        text = text.replace("it/s]", "it/s]\r").replace("s/it]", "s/it]\r")
    return list(filter(None, text.split("\r"))) or [""]


def _count(text: str | None) -> int | None:
    return None if text is None else int(text.replace(",", ""))


def _seconds(text: str | None, days: str | None = None) -> float | None:
    """Read `0.5`, `01:30` or `2:01:30`."""
    if text is None:
        return None
    seconds = 0.0
    for part in text.split(":"):
        seconds = 60 * seconds + float(part)
    return seconds + _SECONDS_A_DAY * int(days or 0)


def _step_seconds(texts: Mapping[str, str]) -> float | None:
    if "milliseconds" in texts:
        return float(texts["milliseconds"]) / 1000
    if rate := float(texts.get("steps_a_second", 0)):
        return 1 / rate
    return _seconds(texts.get("seconds"))
