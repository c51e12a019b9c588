"""What colours mean, and their codes on a terminal."""

from typing import Literal

Tone = Literal["bad", "warning", "good", "accent", "strong", "muted", "match"]
_CODES: dict[Tone, int] = {
    "bad": 31,
    "warning": 33,
    "good": 32,
    "accent": 36,
    "strong": 1,
    "muted": 2,
    "match": 7,
}


def paint(text: str, *tones: Tone) -> str:
    """Colour text for a terminal. Log text must have been through `printable`."""
    codes = ";".join(str(_CODES[tone]) for tone in tones)
    return f"\x1b[{codes}m{text}\x1b[0m" if text and tones else text
