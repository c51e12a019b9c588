"""Short forms of errors, and of sets of processes, for sentences."""

import re
from collections.abc import Sequence

from ..base.phrases import Phrase
from ..base.ranges import describe_ranges
from ..parsers.events.model import Event
from ..parsers.events.signals import describe_signal
from ..parsers.stacks.model import Stack
from .case import ranks_of
from .processes import Exit, Process

TITLE_WIDTH = 60
_LONGEST_GIST = 140
_MOST_RANGES = 6
_PADDLE_TYPE = re.compile(r"^\w+: \(([A-Z]\w+)\) ")
_VAGUE_TYPE = re.compile(
    r"^(?:PreconditionNotMet|External|Fatal|Unavailable|Unimplemented)(?:Error)?: +(?=\S)"
)
_FOLDERS = re.compile(r"(?<![^\s'\"(])(?:[A-Z]:|\.{0,2})(?:[/\\]{1,2}[\w.-]{1,80}){2,30}[/\\]{1,2}(?=\w)")
_MODULE = re.compile(r"^(?:[a-z_]\w{0,60}\.){1,12}(?=[A-Z]\w*:)")
_THROWN = re.compile(r"instance of '([^']{1,200})'\s+what\(\):\s*(.*)")
_SOURCE = re.compile(r"\[(?:enforce fail at )?[^\]\s]{1,300}:\d+\] ")
_PLACE = re.compile(r" (?:\(at |at [\[(])\S{1,400}:\d+[\])]")
_PREAMBLE = re.compile(
    r"^.{0,600}?thread: \[[\d,]+\] (?=Assertion )"
    r"|^Error: \S+:\d+ (?=Assertion )"
    r"|^.{0,200}?(?=NCCL WARN )"
    r"|^\[PG [^\]]{1,120}\] "
    r"|^Check failed: .{1,200}? \(\S+ vs\. \S+\) +(?=\w+ \w)"
    r"|(?<=NCCL error) in: \S+:\d+(?=,)"
)
"""Where an error arose, which would fill a headline before it says what the error is."""
_OPERATOR = re.compile(r"\[operator <? ?([\w.]+) ?>? error\]")


def shorten(text: str, width: int = _LONGEST_GIST) -> str:
    text = " ".join(text[: 4 * width].split())
    if len(text) <= width:
        return text
    words = text[:width].rpartition(" ")[0]
    return (words if len(words) > width * 2 // 3 else text[: width - 1]).rstrip(" ,.:;(") + "…"


def _error_line(event: Event) -> str:
    thrown = _THROWN.search(event.summary)
    first, _, rest = (": ".join(dict.fromkeys(thrown.groups())) if thrown else event.summary).partition("\n")
    if first.rstrip().endswith(":"):
        first += " " + rest.partition("\n")[0]
    return _PLACE.sub("", _SOURCE.sub("", first[:2000]))


def gist(event: Event, width: int = _LONGEST_GIST) -> str:
    """The error in one line."""
    if event.form == "signal" and not (event.signature and not event.signal):
        signal = describe_signal(event.signal) if event.signal else Phrase("a fatal signal")
        if event.stacks and (shown := event.stacks[0].shown):
            return Phrase("{error} in {place}", error=signal, place=short_name(shown[0].symbol))
        return signal
    return shorten(_error_line(event), width) or Phrase("an error whose message is lost")


def title(event: Event) -> str:
    """The error in a few words, for a headline. The summary beneath it has the rest."""
    if event.form == "signal" or not event.summary:
        return gist(event, TITLE_WIDTH)
    text = _MODULE.sub("", _PADDLE_TYPE.sub(r"\1: ", _error_line(event)))
    operator, name = _OPERATOR.search(event.summary), text.partition(":")[0]
    # Any operator may be the first to miss a library or a device.
    incidental = event.signature is not None and event.signature.trouble in ("environment", "memory")
    # `External` is any library's error, and only the message says whose.
    named = name.isidentifier() and not name.startswith("External")
    if operator and named and operator[1] != "pd_kernel.phi_kernel" and not incidental:
        return Phrase("{error} in operator {name}", error=name, name=operator[1])
    text = _VAGUE_TYPE.sub("", text)
    if len(text) > TITLE_WIDTH:
        text = _PREAMBLE.sub("", text, count=1)
    return shorten(_FOLDERS.sub("", text) if len(text) > TITLE_WIDTH else text, TITLE_WIDTH)


def short_name(symbol: str) -> str:
    """Without its namespaces."""
    return shorten("::".join(symbol.split("::")[-2:]), TITLE_WIDTH)


def list_ranks(ranks: Sequence[int]) -> str:
    parts = describe_ranges(ranks).split(", ")
    return ", ".join(parts if len(parts) <= _MOST_RANGES else [*parts[:_MOST_RANGES], "…"])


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
        return Phrase("Ranks {ranks}", ranks=list_ranks(ranks))
    return Phrase("{count} processes", count=len(processes))


def mention(processes: Sequence[Process]) -> str:
    """For the middle of a sentence."""
    ranks = ranks_of(processes)
    if len(ranks) == 1:
        return Phrase("rank {rank}", rank=ranks[0])
    return (
        Phrase("ranks {ranks}", ranks=list_ranks(ranks))
        if ranks
        else processes[0].label or describe_all(processes)
    )


def join_sentences(sentences: Sequence[str]) -> str:
    """Each part stays a Phrase, so each can be translated."""
    joined, *rest = [each for each in sentences if each] or [""]
    for sentence in rest:
        joined = Phrase("{first} {second}", first=joined, second=sentence)
    return joined
