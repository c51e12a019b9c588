"""Find the *lead* of a line: text that no format explains, with a sign that it may be a prefix.

All of it works on shapes, in which every digit is `0`, so that lines that look alike are looked at once.
"""

import re
from enum import IntEnum
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

import regex

from ..compiled import compiled
from .clues import Clues
from .formats import LEVEL_NAMES, TAG_FIELDS, Format, FormatSet, Layer, expand, message_start
from .records import OPENING

_LONGEST_LEAD = 160
_LEVEL = "|".join(name for name in LEVEL_NAMES if len(name) > 1).encode()
_BOUNDARY = re.compile(rb"(?:\x1b\[[0;]*m|[ \t\]|>):])(?=[^ \t])")
_MAY_HOLD_A_FORMAT = re.compile(rb'00:00:00|0[\])]|{ ?"|level=')
_LONG_NUMBER = re.compile(rb"\W*0000")
_SEPARATOR = re.compile(
    rb"(?:[\]>)]>?:?|\||:(?= |$)|(?<=\S)(?=\t)|(?:[a-z]-?0+|:00(?:[.,]0+)?)(?= ))"
    rb"(?:[ |:\[-]{1,5}(?:%s)\b *[\]|:]?)?" % _LEVEL
)
_MOST_SEPARATORS = 5
_QUOTED = re.compile(rb"[\"'{]|$")


class Sign(IntEnum):
    """Why a lead may be a prefix, from the strongest reason on."""

    STACK = 0
    """A line of a stack begins behind it."""
    FORMAT = 1
    """A rank's tag, a logger's time and level, or a log record begins behind it."""
    SEPARATOR = 2
    """It ends as prefixes do, with a bracket, a bar, a colon, a tab, a time or a numbered name."""
    TIME = 3
    """It ends with the line's only time."""


class Rest(NamedTuple):
    """The part of a line that the formats leave."""

    logger: Format | None
    """The format that ends the known part, unless that is a wrapper."""
    start: int
    is_timed: bool = False


class Lead(NamedTuple):
    sign: Sign
    text: bytes
    proof: bytes = b""
    """For a stack, how its line begins."""


@cache
def time_pattern() -> regex.Pattern[bytes]:
    return compiled(regex.compile, expand(r"(?<![\d.])(?:{any_time}|(?<![^\s\[#+]){epoch})"))


@lru_cache(maxsize=1 << 15)
def rest_of(shape: bytes, formats: FormatSet) -> Rest:
    layers = formats.layers(shape)
    if not layers:
        return Rest(None, 0)
    last, match = layers[-1]
    is_timed = any(each.has("hour", "epoch", "record") for each, _ in layers)
    if last.wrapper:
        return Rest(None, match.end(), is_timed)
    return Rest(last, message_start(layers[-1], shape) if last.has("level") else match.end(), is_timed)


@lru_cache(maxsize=1 << 15)
def leads_of(shape: bytes, formats: FormatSet, clues: Clues) -> tuple[Lead, ...]:
    shape = shape.partition(b"\r")[0]  # What follows is a progress bar's next state.
    logger, start, is_timed = rest_of(shape, formats)
    if (logger and logger.keeps_text) or OPENING.match(shape, start):
        return ()
    leads = [_before_a_beginning(shape, start, logger, formats, clues)]
    end = start + _LONGEST_LEAD
    # Behind a logger's prefix comes a message, which at most begins with a rank in brackets.
    if not (logger and logger.has("level")) or shape.startswith((b"[", b"("), start):
        quoted = _QUOTED.search(shape, start, end)
        separators = _SEPARATOR.finditer(shape, start, quoted.end() if quoted else end)
        ends = (found.end() for found in islice(separators, _MOST_SEPARATORS))
        leads += [Lead(Sign.SEPARATOR, shape[start:at].rstrip()) for at in ends]
    timed = None if is_timed else time_pattern().search(shape, start, end)
    if timed and not (timed["epoch"] and re.search(rb"[A-Za-z]", shape[start : timed.start()])):
        leads.append(Lead(Sign.TIME, shape[start : timed.end()]))
    return tuple(
        lead for lead in leads if lead and (lead.sign == Sign.STACK or not clues.message.search(lead.text))
    )


def _before_a_beginning(
    shape: bytes, start: int, logger: Format | None, formats: FormatSet, clues: Clues
) -> Lead | None:
    """The text before the first place at which a line could begin: a stack's, or one of a known format."""
    stack = clues.stack.search(shape, start)
    is_logged = logger is not None and logger.has("level", *TAG_FIELDS)
    if not stack and not _MAY_HOLD_A_FORMAT.search(shape, start):
        return None
    end = min(start + _LONGEST_LEAD, stack.start() + 1 if stack else len(shape))
    places = [start] if logger else []
    if stack or not is_logged:
        places += [found.end() for found in _BOUNDARY.finditer(shape, start, end)]
    for place in places:
        text, layers = shape[start:place].rstrip(), _layers_from(shape, place, formats)
        is_bare = not re.search(rb"\w", text)
        reached = message_start(layers[-1], shape) if layers else place
        if stack and not shape[reached : stack.start()].strip():
            # Bars and indentation before a stack's lines are the stack's own.
            if not is_bare or (logger and (layers or not is_logged)):
                return Lead(Sign.STACK, text, stack[0])
            return None
        if any(_is_telling(each) for each, _ in layers) and (text or logger):
            return Lead(Sign.FORMAT, text)
        if text and not is_logged and clues.is_log_record(shape[place:]):
            return Lead(Sign.FORMAT, text)
    return None


def _layers_from(shape: bytes, place: int, formats: FormatSet) -> list[Layer]:
    layers = formats.layers(shape, place)
    # `python 4102: ` and `09:00:05: ` end with no rank's label.
    in_a_number = shape.endswith(b"0:", 0, place) or _LONG_NUMBER.match(shape, place)
    return [] if layers and layers[0][0].ambiguous and in_a_number else layers


def _is_telling(format_: Format) -> bool:
    """Whether a message would hardly hold this format by chance."""
    if format_.ambiguous or format_.once:
        return False
    return format_.has("rank", "local_rank", "pid") or (format_.has("level") and format_.has("hour"))
