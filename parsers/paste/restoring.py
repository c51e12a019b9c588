"""Give a pasted log's lines back the indentation and punctuation that a web page took from them."""

import re
from collections.abc import Iterable, Iterator

from .splitting import EXCEPTION, FIELD, HEAD, HEADING, PYTHON_FRAME

_EATEN = (
    (r"\[TimeInfo: [* ]*(Aborted at [^*\]]{1,120}date)[* ]*\]", r"[TimeInfo: *** \1 ***]"),
    (r"\[SignalInfo: [* ]*(SIG[^*\]]{1,120}\d)[* ]*\]", r"[SignalInfo: *** \1 ***]"),
    (r"FatalError: ([A-Z][a-z ]{5,60}?)( is detected by the operating system)", r"FatalError: `\1`\2"),
    (r"\** ?(Aborted at \d+ \(unix time\) [^*]{1,80}GNU date)[* ]*$", r"*** \1 ***"),
    (r"\** ?((?:SIG[A-Z]+ \(@[^*]{1,120}|Check failure )stack trace:)[* ]*$", r"*** \1 ***"),
    (r"(Process received signal|End of error message) *$", r"*** \1 ***"),
    (
        r"(slurmstepd\S{0,60} error:) +((?:JOB|STEP) \S+ ON \S+ CANCELLED AT [^*]{1,100}?) *$",
        r"\1 *** \2 ***",
    ),
    (rf"({PYTHON_FRAME}, in) *$", r"\1 <module>"),
)
_RESTORATIONS = tuple((re.compile(pattern), whole) for pattern, whole in _EATEN)
_INDENTED = re.compile(
    rf"(?P<file>{PYTHON_FRAME})|(?P<native>@ +(?:0x|\(nil))|(?P<field>{FIELD})|(?P<entry>\[\d+\]:$)"
    r"|(?P<detail>\[(?:Hint:|TimeInfo:|SignalInfo:|operator |Previous line)|what\(\):|<no Python frame>"
    r"|<NO_OTHER_FAILURES>|Process name:|Exit code: |warnings\.warn\()"
    rf"|(?P<carets>[~^]+$)|(?P<exception>{EXCEPTION})|(?P<gdb>#\d+ )"
    r"|(?P<spy>Thread \w+ \((?:idle|active|gil))"
    r"|(?P<spy_frame>\S+ \(\S+\)$)|(?P<block>Traceback \(|[-=]{5}|Thread |Current thread |Extension modules)"
)
_INDENTS = {"file": 2, "detail": 2, "native": 4, "carets": 4}
_GDB_CONTINUED = re.compile(r"(?:from|at) \S+$")
_HEADING = re.compile(rf"(?:#+ )?({HEADING}) *")
_RULE = re.compile(r"[-=]* *")
_TIMES = re.compile(r"\w{3} \w{3} [ \d]?\d [\d:]{8} \d{4}")


def restore_lines(lines: Iterable[str]) -> Iterator[str]:
    streams: dict[str, _Stream] = {}
    for line in _with_rules(lines):
        head = HEAD.match(line, 0, 500)
        assert head  # Every part of it is optional.
        message = line[head.end() :]
        text = message.lstrip(" ")
        for pattern, whole in _RESTORATIONS:
            if eaten := pattern.match(text):
                text = eaten.expand(whole) + text[eaten.end() :]
                break
        stream = streams.setdefault(_TIMES.sub("", head["tags"]), _Stream())
        indent = stream.indent(text, prefixed=bool(head["prefix"]))
        yield head[0] + " " * max(indent, len(message) - len(message.lstrip(" "))) + text


def _with_rules(lines: Iterable[str]) -> list[str]:
    """Markdown takes the rules around Paddle's headings for its own."""
    done: list[str] = []
    after_heading = False
    for line in lines:
        if heading := _HEADING.fullmatch(line):
            while done and _RULE.fullmatch(done[-1]) and not after_heading:
                done.pop()
            rule = "-" * len(heading[1])
            done += ["", rule, heading[1], rule]
            after_heading = True
        elif not (after_heading and _RULE.fullmatch(line)):
            done.append(line)
            after_heading = False
    return done


class _Stream:
    """What one writer's last line was, which says how far its next is indented."""

    def __init__(self) -> None:
        self._last: str | None = None
        self._in_report = False
        self._nesting = 0
        """A torchrun report indents the traceback that it quotes."""

    def indent(self, text: str, prefixed: bool) -> int:
        known = _INDENTED.match(text)
        kind, last = known.lastgroup if known else None, self._last
        self._last = kind
        if kind == "entry" or kind == "block" or prefixed:
            self._in_report, self._nesting = kind == "entry", 0
        if not text:
            return 0
        if kind == "field" and self._in_report:
            self._nesting = 2 if text.endswith("call last):") else 0
            return 2
        if kind in _INDENTS:
            self._last = "frame" if kind == "file" and ", in" not in text and " in " in text else kind
            return _INDENTS[kind] + self._nesting
        if last == "file" and kind not in ("exception", "block") and not prefixed:
            return 4 + self._nesting
        if last in ("spy", "spy_frame_seen") and kind == "spy_frame":
            self._last = "spy_frame_seen"
            return 4
        if (
            last in ("gdb", "gdb_open")
            and kind != "gdb"
            and (last == "gdb_open" or _GDB_CONTINUED.match(text))
        ):
            self._last = "gdb_open" if text.endswith(",") else "gdb"
            return 4
        if kind == "gdb" and text.endswith(","):
            self._last = "gdb_open"
        return self._nesting if kind == "exception" else 0
