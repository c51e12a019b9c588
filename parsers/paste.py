"""Notice that a log was damaged by pasting, and repair it for reading."""

import re

_GLOG = rb"[IWEF]\d{4}(?:\d{4})? \d\d:\d\d:\d\d\.\d{6} +\d+ "
_JOINED = re.compile(rb"(?<=\S) (?=%s)" % _GLOG)


def looks_pasted(text: bytes) -> bool:
    return any(len(line) > 400 and len(_JOINED.findall(line)) > 3 for line in text.split(b"\n"))


def repair_paste(text: bytes) -> bytes:
    return _JOINED.sub(b"\n", text)
