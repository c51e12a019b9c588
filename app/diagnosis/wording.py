"""Short forms of errors, and of sets of processes, for sentences."""

import re
from collections.abc import Sequence

from ..parsers.incidents.events import Event
from ..parsers.incidents.signals import describe_signal
from ..parsers.stacks import Stack
from ..phrases import Phrase
from ..ranges import describe_ranges
from .case import ranks_of
from .processes import Exit, Process

_LONGEST_GIST = 140
_THROWN = re.compile(r"instance of '([^']{1,200})'\s+what\(\):\s*(.*)")
_SOURCE = re.compile(r"\[(?:enforce fail at )?[^\]\s]{1,300}:\d+\] ")
_PLACE = re.compile(r" (?:\(at |at [\[(])\S{1,400}:\d+[\])]")
_OPERATOR = re.compile(r"\[operator <? ?([\w.]+) ?>? error\]")


def shorten(text: str) -> str:
    text = " ".join(text[: 4 * _LONGEST_GIST].split())
    return text if len(text) <= _LONGEST_GIST else text[: _LONGEST_GIST - 1].rstrip() + "…"


def gist(event: Event) -> str:
    """The error in one line."""
    if event.form == "signal" and not (event.signature and not event.signal):
        signal = describe_signal(event.signal) if event.signal else Phrase("a fatal signal")
        if event.stacks and (shown := event.stacks[0].shown):
            return Phrase("{error} in {place}", error=signal, place=shorten(shown[0].symbol))
        return signal
    thrown = _THROWN.search(event.summary)
    first, _, rest = (": ".join(dict.fromkeys(thrown.groups())) if thrown else event.summary).partition("\n")
    if first.rstrip().endswith(":"):
        first += " " + rest.partition("\n")[0]
    text = shorten(_PLACE.sub("", _SOURCE.sub("", first[:2000])))
    operator = None if "[operator" in text else _OPERATOR.search(event.summary)
    return Phrase("{error} (operator {name})", error=text, name=operator[1]) if operator else text


def describe_stack(stack: Stack, depth: int = 3) -> str:
    return " < ".join(frame.symbol for frame in (stack.shown or stack.frames)[:depth])


def describe_exit(exit_: Exit) -> str:
    if exit_.signal:
        return describe_signal(exit_.signal)
    return Phrase("an error") if exit_.code is None else Phrase("exit code {code}", code=exit_.code)


def describe_all(processes: Sequence[Process]) -> str:
    """To begin a sentence with."""
    ranks = ranks_of(processes)
    if len(processes) == 1 or len(ranks) == 1:
        return next((each for each in processes if each.rank is not None), processes[0]).name
    if ranks:
        return Phrase("Ranks {ranks}", ranks=describe_ranges(ranks))
    return Phrase("{count} processes", count=len(processes))


def join_sentences(sentences: Sequence[str]) -> str:
    """Each part stays a Phrase, so each can be translated."""
    joined, *rest = [each for each in sentences if each] or [""]
    for sentence in rest:
        joined = Phrase("{first} {second}", first=joined, second=sentence)
    return joined
