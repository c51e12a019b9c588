"""Moved to `decoding`."""

from functools import partial

from .decoding import Utf8Stream as Transcoder
from .decoding import decode_text, find_layout

guess_layout = partial(find_layout, encoding=None)
__all__ = ["Transcoder", "decode_text", "guess_layout"]
