"""Say of an error what it means, where it was raised, and how to put it in one line."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ...base.verdict import SourceFrame
from ...parsers.events.kinds import FailureKind
from ...parsers.events.model import Event
from ...parsers.events.patterns import Boilerplate, Meaning
from ...parsers.events.signals import STOPPING
from ...parsers.lines.formats import Level
from ...parsers.stacks.folding import Folder
from ...parsers.stacks.symbols import UNKNOWN
from .model import Site

HEADLINE_WIDTH = 100
"""The most characters of an error that a headline holds."""
_PLACES_KEPT = 4
_THROWN = re.compile(r"instance of '([^']{1,200})'\s+what\(\):\s*(.*)")
_TYPE_IN_BRACKETS = re.compile(r"^\w+: \(([A-Z]\w+)\) ")


def meaning_of(event: Event) -> Meaning | None:
    if event.signal in STOPPING:
        return "stopped"
    if event.signature:
        return event.signature.role
    return "cause" if event.form == "signal" and event.signal not in ("SIGABRT", None) else None


def kind_of(event: Event) -> FailureKind:
    if event.signature and event.signature.kind:
        return event.signature.kind
    if event.form == "dump":
        return "hang"
    if event.signal in STOPPING:
        return "killed"
    if event.form == "line" and event.anchor.prefix.level == Level.FATAL:
        return "exit"
    return "signal" if event.form == "signal" else "exception"


def site_of(event: Event, folder: Folder) -> Site | None:
    """Where the process was, by its stacks. None if it printed none that tell."""
    if event.form in ("dump", "signal"):
        classes = [folder.waits_in(stack) for stack in event.stacks]
    else:
        # The first of a chain may have been raised in a collective, and the rest while handling it.
        classes = [folder.raised_in(stack) for stack in event.stacks]
    classes.append(event.intro and folder.announced_by(event.intro.message))
    if found := [each for each in classes if each]:
        return "synchronising" if all(each.weak for each in found) else "collective"
    return "own code" if places_of(event, folder) else None


def places_of(event: Event, folder: Folder) -> tuple[str, ...]:
    """The innermost functions of its first stack, other than signal handlers and the like."""
    for stack in event.stacks[:1]:
        telling = (each.symbol for each in stack.shown if folder.is_telling(each, stack.language))
        return tuple(symbol for symbol in telling if symbol != UNKNOWN)[:_PLACES_KEPT]
    return ()


def own_frame_of(event: Event, folder: Folder) -> SourceFrame | None:
    """The innermost Python frame that is not a library's."""
    for frame in (frame for stack in event.stacks if stack.language == "python" for frame in stack.frames):
        path, _, line = frame.location.rpartition(":")
        if ".py" in frame.location and folder.is_own(frame):
            numbered = line.isascii() and line.isdigit() and len(line) < 10
            path = path if numbered else frame.location
            return SourceFrame(path=path, line=int(line) if numbered else None, function=frame.symbol)
    return None


@lru_cache(maxsize=4096)
def words_of(summary: str, boilerplate: Sequence[Boilerplate]) -> str:
    """An error in one line. Boilerplate goes, in the order of the list, until the rest fits a headline."""
    thrown = _THROWN.search(summary)
    first, _, rest = (": ".join(dict.fromkeys(thrown.groups())) if thrown else summary).partition("\n")
    if first.rstrip().endswith(":"):
        first += " " + rest.strip().partition("\n")[0]
    text = _TYPE_IN_BRACKETS.sub(r"\1: ", " ".join(first[:2000].split()))
    for each in boilerplate:
        if each.always or len(text) > HEADLINE_WIDTH:
            text = each.remove(text) or text
    return text.strip()
