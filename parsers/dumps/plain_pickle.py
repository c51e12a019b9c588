"""Load a pickle of plain values, in time and memory proportional to its size, and refuse any other.

Refusing `find_class` keeps code from running, but a few bytes can still ask for gigabytes of memo, or for the
hash of a tuple nested in itself. So the opcodes are checked first, and only then given to Python's unpickler.
"""

import io
import pickle
import re
import sys
from typing import Any

MOST_VALUES = 2_000_000
"""Of containers, and again of strings."""

_HARMLESS = re.compile(
    rb"(?:[hqK\x80].|[(}\]usea\x88\x89N\x94]|M..|[Jj].{4}|G.{8}"  # marks, containers, numbers, the memo
    rb"|r..[\x00-\x3f]\x00"  # a memo index below 2**22, since the memo is an array
    rb"|\x8a(?:%s))*+" % b"|".join(rb"\x%02x.{%d}" % (size, size) for size in range(10)),  # 72 bits at most
    re.DOTALL,
)
_TUPLES = (pickle.EMPTY_TUPLE, pickle.TUPLE, pickle.TUPLE1, pickle.TUPLE2, pickle.TUPLE3)
_STRING_LENGTH_BYTES = {pickle.SHORT_BINUNICODE: 1, pickle.BINUNICODE: 4}
_FRAME_BYTES = 9
_NAME_BYTES = 200


class NotPlain(ValueError):
    """The pickle holds more than plain values. The message is the name of what it holds."""


class TooManyValues(ValueError):
    pass


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, value: Any) -> Any:
        """Make a tuple a list, which cannot be a key, and equal strings one, which compare at once."""
        return sys.intern(value) if isinstance(value, str) else list(value)


def load_plain(data: bytes) -> object:
    """Dicts, lists, strings, numbers and None; tuples come as lists. Raises ValueError.

    Values may be shared, or hold themselves: never walk the whole result.
    """
    checked = _checked(data)
    try:
        return _Unpickler(io.BytesIO(checked)).load()
    except (pickle.UnpicklingError, EOFError, TypeError, AttributeError, LookupError) as error:
        raise ValueError(str(error)) from None


def _checked(data: bytes) -> bytearray:
    """The same pickle without frames, and with every string and tuple passed through `persistent_load`."""
    checked, start, strings = bytearray(), 0, [b"", b""]
    for _ in range(MOST_VALUES):
        run = _HARMLESS.match(data, start)
        assert run  # It may be empty.
        at = run.end()
        opcode = data[at : at + 1]
        if opcode == pickle.STOP:
            return checked + data[start : at + 1]
        if opcode == pickle.FRAME:
            checked += run[0]
            start = at + _FRAME_BYTES
            continue
        end = at + 1
        if width := _STRING_LENGTH_BYTES.get(opcode):
            end += width + int.from_bytes(data[end : end + width], "little")
            strings = [strings[1], data[at + 1 + width : end]]
        elif opcode not in _TUPLES:
            raise _refusal(data[at : at + _NAME_BYTES], strings)
        checked += data[start:end] + pickle.BINPERSID
        start = end
    raise TooManyValues


def _refusal(rest: bytes, last_strings: list[bytes]) -> ValueError:
    import pickletools

    opcode = rest[:1]
    if opcode in (pickle.GLOBAL, pickle.INST, pickle.STACK_GLOBAL):
        names = last_strings if opcode == pickle.STACK_GLOBAL else rest[1:].split(b"\n")[:2]
        return NotPlain(ascii(b".".join(names)[:_NAME_BYTES].decode(errors="replace")))
    known = next((each for each in pickletools.opcodes if each.code.encode("latin-1") == opcode), None)
    is_cut_off = len(rest) < _NAME_BYTES and not rest.endswith(pickle.STOP)
    return ValueError("cut off or damaged") if is_cut_off or not known else NotPlain(known.name)
