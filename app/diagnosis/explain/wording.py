"""Short forms of errors, times and sets of processes, for sentences."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from ...base.phrases import Phrase
from ...base.ranges import describe_ranges
from ...parsers.events.signals import describe_signal
from ...parsers.lines.clock import describe_stamp
from ...parsers.stacks.model import Stack
from ..identify.model import Exit, Process, ranks_of
from ..observe.errors import HEADLINE_WIDTH
from ..observe.model import Observation, SeenError

EVIDENCE_WIDTH = 160
_MOST_RANGES = 6
_WHOLE_SENTENCE = 1.2
"""A sentence that is only this much too long stays whole."""
_LONG_WORD = re.compile(r"(?<![!-~])([!-~]{20})[!-~]{8,}([!-~]{20})")
_SENTENCE_END = re.compile(r"(?:(?<=\S{2}[.!])|(?<= \d\.)) (?=[A-Z(])|(?<=。)")


def shorten(text: str, width: int = EVIDENCE_WIDTH) -> str:
    """Fit a text by dropping its later sentences, or else its middle: the end often holds the point."""
    text = " ".join(text[:4000].split())
    if len(text) <= width:
        return text
    ends = [found.start() for found in _SENTENCE_END.finditer(text)]
    if fitting := [end for end in ends if width // 3 <= end <= width]:
        return text[: fitting[-1]]
    text = text[: next((end for end in ends if end > width), len(text))]
    if len(text) <= width * _WHOLE_SENTENCE:
        return text
    text = _LONG_WORD.sub(r"\1…\2", text)
    if len(text) <= width * _WHOLE_SENTENCE:
        return text
    head, tail = text[: width * 3 // 5], text[-(width * 2 // 5 - 1) :]
    head = head.rpartition(" ")[0] if " " in head[len(head) // 2 :] else head
    tail = tail.partition(" ")[2] if " " in tail[: len(tail) // 2] else tail
    return f"{head.rstrip(' ,.:;(')}…{tail}"


def title(error: SeenError, width: int = HEADLINE_WIDTH) -> str:
    """An error in a few words. The summary has the rest."""
    event = error.event
    if event.form == "signal" and not (event.signature and not event.signal):
        signal = describe_signal(event.signal) if event.signal else Phrase("a fatal signal")
        return (
            Phrase("{error} in {place}", error=signal, place=short_name(error.places[0]))
            if error.places
            else signal
        )
    words = shorten(error.words, width) or Phrase("an error whose message is lost")
    # Any operator may be the first to miss a library or a device.
    is_anywhere = error.signature and error.signature.trouble in ("environment", "memory")
    if error.operator and not is_anywhere and "operator" not in words:
        return Phrase("{error} in operator {name}", error=words.rstrip("."), name=error.operator)
    return words


def gist(seen: Observation) -> str:
    """An error or a line, for a piece of evidence."""
    return (
        title(seen, EVIDENCE_WIDTH)
        if isinstance(seen, SeenError)
        else shorten(seen.line.message.strip(" *="))
    )


def short_name(symbol: str) -> str:
    """A function's name without its namespaces."""
    return shorten("::".join(symbol.split("::")[-2:]), HEADLINE_WIDTH // 2)


def list_ranks(ranks: Sequence[int]) -> str:
    parts = describe_ranges(ranks).split(", ")
    return ", ".join(parts if len(parts) <= _MOST_RANGES else [*parts[:_MOST_RANGES], "…"])


def describe_stack(stack: Stack, depth: int = 3) -> str:
    return " < ".join(frame.symbol for frame in (stack.shown or stack.frames)[:depth])


def describe_exit(exit_: Exit) -> str:
    if exit_.signal:
        return describe_signal(exit_.signal)
    return Phrase("an error") if exit_.code is None else Phrase("exit code {code}", code=exit_.code)


def time_of(seen: Observation) -> str | None:
    """Its own time, as written."""
    if seen.stamp:
        return describe_stamp(seen.stamp)
    epoch = seen.event.epoch if isinstance(seen, SeenError) else None
    return datetime.fromtimestamp(epoch, UTC).strftime("%Y-%m-%d %H:%M:%S UTC") if epoch else None


def name_of(process: Process | None) -> str:
    """To begin a sentence with."""
    if process is None or process.is_anonymous:
        return Phrase("A process")
    rank, pid, _, label, _ = process.identity
    if rank is not None:
        return Phrase("Rank {rank}", rank=rank)
    if label is not None:
        return label if isinstance(label, Phrase) else label.capitalize()
    return Phrase("Process {pid}", pid=pid)


def describe_all(processes: Sequence[Process]) -> str:
    """To begin a sentence with."""
    ranks = ranks_of(processes)
    if len(processes) == 1 or len(ranks) == 1:
        return name_of(next((each for each in processes if each.rank is not None), processes[0]))
    if ranks:
        return Phrase("Ranks {ranks}", ranks=list_ranks(ranks))
    return Phrase("{count} processes", count=len(processes))


def mention(processes: Sequence[Process]) -> str:
    """For the middle of a sentence."""
    ranks = ranks_of(processes)
    if len(ranks) == 1:
        return Phrase("rank {rank}", rank=ranks[0])
    if ranks:
        return Phrase("ranks {ranks}", ranks=list_ranks(ranks))
    return processes[0].identity.label or describe_all(processes)


def join_sentences(sentences: Sequence[str]) -> str:
    """Each part stays a Phrase, so each can be translated."""
    joined, *rest = [each for each in sentences if each] or [""]
    for sentence in rest:
        joined = Phrase("{first} {second}", first=joined, second=sentence)
    return joined
