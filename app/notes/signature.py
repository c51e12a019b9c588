"""What tells one failure from another, without what is peculiar to this run."""

import re

from ..diagnosis.model import Incident
from ..parsers.stacks.model import Frame
from .patterns import bare_symbol, normalise

_MOST_FRAMES, _MOST_WORDS, _FEWEST_LETTERS = 3, 12, 5
_SIGNAL_SUMMARY = re.compile(r"is detected by the operating system|received by PID")
# Paths, numbers, settings and quoted text (but for a name) change from run to run, and may be private.
_PECULIAR = re.compile(r"""(?<!\S)(?:'(?![A-Za-z_.:]+')[^']*'|"[^"]*"|\S*[\d/\\=@])\S*""")


def distinctive_frames(incident: Incident) -> tuple[Frame, ...]:
    """The innermost named frames that are not noise, of the native stack if there is one."""
    for stack in sorted(incident.stacks, key=lambda stack: stack.language != "native"):
        named = {frame.symbol: frame for frame in stack.shown if re.match(r"[A-Za-z_]", frame.symbol)}
        if named:
            return tuple(named.values())[:_MOST_FRAMES]
    return ()


def short_name(frame: Frame) -> str:
    """Give the last two parts of a frame's symbol, since namespaces move between releases."""
    return "::".join(bare_symbol(frame.symbol).split(" ")[-1].split("::")[-2:])


def printed_summary(incident: Incident) -> str:
    """Give the summary if the log printed it, and nothing if it is our description of a stack."""
    first_line = normalise(incident.summary).strip().partition("\n")[0]
    return incident.summary if first_line[:200] in normalise(incident.text) else ""


def message_pieces(summary: str) -> list[str]:
    """The fixed words of a message's first line. None for a signal, whose message is the same for all."""
    first_line = normalise(summary[:2000]).strip().partition("\n")[0].partition(" (at ")[0]
    if _SIGNAL_SUMMARY.search(first_line):
        return []
    pieces, words_left = [], _MOST_WORDS
    for piece in _PECULIAR.split(first_line):
        words = piece.split()[:words_left]
        if len("".join(filter(str.isalpha, "".join(words))).encode()) >= _FEWEST_LETTERS:
            pieces.append(" ".join(words))
            words_left -= len(words)
    return pieces
