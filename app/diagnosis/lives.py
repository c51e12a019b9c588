"""Launchers append to old logs. Cut a file wherever a job starts again."""

import bisect
from collections.abc import Callable, Sequence
from typing import TypeVar

from ..parsers.events.reading import Stream
from ..parsers.lines.excerpt import Excerpt
from .places import Place
from .restarts import Cutter
from .tracks import Life, Track

END_OF_FILE = 2**40
_LONGEST_SNIPPET = 50
T = TypeVar("T")


def cut_into_lives(excerpt: Excerpt, place: Place, streams: Sequence[Stream], anchor: float) -> list[Life]:
    cuts = Cutter(streams, place, anchor).find_cuts()
    # A pasted page is a set of snippets: its failure stands though a short healthy one follows.
    if (
        excerpt.pasted
        and cuts
        and sum(bool(line.prefix.format) for line in excerpt.lines if line.number >= cuts[-1])
        < _LONGEST_SNIPPET
    ):
        cuts = []
    lives = [
        Life(excerpt.file, place, range(*ends)) for ends in zip([1, *cuts], [*cuts, END_OF_FILE], strict=True)
    ]
    for stream in streams:
        for life in lives:
            if lines := _within(stream.lines, life.numbers, lambda line: line.number):
                track = Track(
                    file=excerpt.file,
                    place=place,
                    tag=stream.tag,
                    pasted=excerpt.pasted,
                    anchor=anchor,
                    lines=lines,
                    events=_within(stream.events, life.numbers, lambda event: event.first),
                    facts=_within(stream.facts, life.numbers, lambda fact: fact.line.number),
                    progress=_within(stream.progress, life.numbers, lambda step: step.line.number),
                )
                life.tracks.append(track)
    return lives


def _within(items: list[T], numbers: range, key: Callable[[T], int]) -> list[T]:
    return items[
        bisect.bisect_left(items, numbers.start, key=key) : bisect.bisect_left(items, numbers.stop, key=key)
    ]
