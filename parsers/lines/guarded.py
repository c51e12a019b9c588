"""Run a regular expression that a user wrote, which may backtrack without end."""

import re
import time
from collections.abc import Callable
from typing import Any, AnyStr, Generic, TypeVar

import regex

from ..compiled import compiled

_Result = TypeVar("_Result")

PATIENCE_SECONDS = 1.0
"""The processor time that a pattern may take beyond its allowance, at once or over many lines."""
_ALLOWANCE_A_CALL, _ALLOWANCE_A_CHARACTER = 100e-6, 1e-6
_MOST_REPEATS = 20_000
"""Compiling writes a counted repeat out, so its time and memory grow with the count."""
_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{(\d+)(?:,\d*)?\}|.", re.DOTALL)


class PatternError(ValueError):
    """A regular expression cannot be compiled; the message says why."""


def _written_out_length(source: str) -> int:
    """How many parts the pattern has once its counted repeats are written out."""
    groups, last = [0], 0
    for token in _TOKEN.finditer(source):
        if token[0] == "(":
            groups.append(0)
        elif token[1]:
            count = max(1, int(token[1][:9]))
            groups[-1] += last * (count - 1)
            last *= count
        else:
            last = groups.pop() if token[0] == ")" and len(groups) > 1 else 1
            groups[-1] += last
    return sum(groups)


def _compile(source: AnyStr, flags: int) -> regex.Pattern[AnyStr]:
    text = source if isinstance(source, str) else source.decode("latin-1")
    if "{" in text and _written_out_length(text) > _MOST_REPEATS + len(text):
        raise PatternError(f"it repeats something more than {_MOST_REPEATS:,} times")
    try:
        return regex.compile(source, flags)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        raise PatternError(str(error)) from None


class GuardedPattern(Generic[AnyStr]):
    """A compiled pattern that gives up: once `too_slow`, it matches nothing. Threads may share one.

    Whoever holds one must tell the user of that, and name `source`.
    """

    def __init__(self, source: AnyStr, flags: int = 0, *, is_knowledge: bool = False) -> None:
        """Raises PatternError. The flags are the `regex` module's. Knowledge is compiled once for all."""
        self.source: AnyStr = source
        self.too_slow = False
        self._credit = PATIENCE_SECONDS
        self.is_knowledge = is_knowledge
        self.compiled: regex.Pattern[AnyStr] = (
            compiled(_compile, source, flags) if is_knowledge else _compile(source, flags)
        )

    def search(self, text: AnyStr, *span: int) -> regex.Match[AnyStr] | None:
        return self._run(self.compiled.search, text, span)

    def match(self, text: AnyStr, *span: int, partial: bool = False) -> regex.Match[AnyStr] | None:
        return self._run(self.compiled.match, text, span, partial=partial)

    def fullmatch(self, text: AnyStr) -> regex.Match[AnyStr] | None:
        return self._run(self.compiled.fullmatch, text, ())

    def _run(
        self, method: Callable[..., _Result], text: AnyStr, span: tuple[int, ...], **named: Any
    ) -> _Result | None:
        if self.too_slow:
            return None
        allowance = _ALLOWANCE_A_CALL + _ALLOWANCE_A_CHARACTER * len(text)
        timeout, spent = PATIENCE_SECONDS + allowance, 0.0
        try:
            started = time.perf_counter()
            found = method(text, *span, timeout=timeout, **named)
            # The wall clock is cheap to read, but counts waiting. A call that seems slow is timed again.
            if time.perf_counter() - started > allowance:
                started = time.thread_time()
                method(text, *span, timeout=timeout, **named)
                spent = time.thread_time() - started
        except (TimeoutError, MemoryError):
            self.too_slow = True
            return None
        self._credit = min(PATIENCE_SECONDS, self._credit + allowance - spent)
        self.too_slow |= self._credit < 0
        return found
