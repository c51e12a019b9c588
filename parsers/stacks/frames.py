"""Read one printed frame, in any of the formats that stacks come in."""

import re

from ..lines.line import Line
from .model import Frame
from .symbols import clean_symbol

_PYTHON = re.compile(r'[\s|>]*File "([^"]{1,1000})", line (\d+|\?\?\?)(?:,? in ?(\S*))?')
_PY_SPY = re.compile(r"\s*(\S.{0,400}?) \(([^()\s]+(?:\.pyx?(?::\d+)?|\.so[.\d]*|:\d+)|<[^>]+>:\d+)\)$")
_GLOG = re.compile(r"\s*@ +(?:0x[0-9a-f]+|\(nil\))(?: +(?:\d+|\(unknown\))(?= +\S))? *(.*)")
_PADDLE = re.compile(r"\s*\d{1,6} +(?:0x[0-9a-f]+p )?(\S.*)")
_C10 = re.compile(r"\s*frame #\d+: (.*)")
_GDB = re.compile(r"\s*#\d+ +(?:0x[0-9a-f]+ in )?(\S.*)")
_GLIBC = re.compile(
    r"\s*(?:\[[\w.-]+:\d+\] )?(?:\[ ?\d+\] ?"
    r"|\d+ +)?([^\s()\[]{1,500})(?:\(([^()+]*)(?:\+\w+)?\))? ?\[0x[0-9a-f]+\]"
)
_UCX = re.compile(r"\s*\d+ 0x[0-9a-f]{16} (.*?)\(\) +(\S+)")
_GDB_PLACE = re.compile(r" (?:at|from) (\S+)$")


def _frame(symbol: str, location: str, line: Line) -> Frame:
    return Frame(symbol, location, line.message.strip(), (line.number,))


def python_frame(line: Line) -> Frame | None:
    found = _PYTHON.match(line.message)
    return found and _frame(found[3] or "<module>", f"{found[1]}:{found[2]}", line)


def py_spy_frame(line: Line) -> Frame | None:
    found = _PY_SPY.match(line.message)
    return found and _frame(found[1] if ".py" in found[2] else clean_symbol(found[1]), found[2], line)


def glog_frame(line: Line) -> Frame | None:
    found = _GLOG.match(line.message)
    return found and _frame(clean_symbol(found[1]), "", line)


def paddle_frame(line: Line) -> Frame | None:
    found = _PADDLE.match(line.message)
    return found and _frame(clean_symbol(found[1].partition(" + ")[0]), "", line)


def gdb_frame(line: Line) -> Frame | None:
    found = _GDB.match(line.message)
    if found is None or not ("(" in found[1] or "signal handler" in found[1]):
        return None
    place = _GDB_PLACE.search(found[1][-600:])
    call = found[1][: -len(place[0])] if place else found[1]
    return _frame(clean_symbol(call), place[1] if place else "", line)


def library_frame(line: Line) -> Frame | None:
    """c10's frames, and glibc's as Open MPI and UCX print them."""
    if found := _C10.match(line.message):
        if raw := _GLIBC.match(found[1]):
            return _frame(clean_symbol(raw[2] or ""), raw[1], line)
        symbol, _, rest = found[1].partition(" + 0x")
        return _frame(clean_symbol(symbol), rest.partition(" in ")[2].rstrip(") "), line)
    if "[0x" in line.message and (found := _GLIBC.match(line.message)):
        return _frame(clean_symbol(found[2] or ""), found[1], line)
    found = _UCX.match(line.message[:1000])
    return found and _frame(clean_symbol(found[1]), found[2], line)


def extend(frame: Frame, line: Line) -> Frame:
    """The frame with one more of its lines: its source text, or the rest of a wrapped one."""
    text = line.message.strip()
    if len(frame.lines) > 50:
        return frame
    place = None if frame.location else _GDB_PLACE.search(f" {text[-600:]}")
    location = place[1] if place else frame.location
    return Frame(frame.symbol, location, f"{frame.text}\n{text}", (*frame.lines, line.number))
