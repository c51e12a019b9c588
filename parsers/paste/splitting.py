"""Put back the line breaks of a log in which they became spaces."""

import re
from collections import Counter
from collections.abc import Iterator

from .signs import CTIME, DATE_TIME, GDB_FRAME, GLOG, LEVEL

_COLOUR = r"(?:\x1b\[[\d;]{0,12}m){0,3}"
TAG = (
    rf"(?:\[?{CTIME}\]?)?\[[\w@.-]{{1,60}},\d+\](?:\[[\w.-]{{1,60}}:\d+\])?<std\w{{3,4}}>:"
    rf"|\[?{CTIME}\]?<std\w{{3,4}}>:"
    r"|\[rank\d+\]: ?|\[(?:default|trainer|worker)\d+\]:|\[pod/[\w./-]{1,130}\] "
    r"|\((?:[\w.]{1,60} )?pid=\d+(?:, ip=[\d.]{7,15})?\) "
)
_LABEL = r"\d{1,5}: |\[\d{1,5}\] |(?:node|worker|host|gpu)[\w-]{0,20}(?:: | +\| )"
_PREFIX = (
    rf"{GLOG}(?:[^ \]]{{1,200}}:\d+\] ?)?"
    r"|\[[IWEF][\d :.]{1,26}\w{1,80}\.\w{1,4}:\d+\] ?"
    rf"|(?:LAUNCH )?\[?{LEVEL}\]? {{1,4}}\[?{DATE_TIME}[\d.,]{{0,10}}\]? (?:[\w.]{{1,60}}:\d+\] ?)?"
    rf"|\[?{DATE_TIME}[\d.,]{{0,10}}\]?[ \t|:-]{{0,3}}(?:[\w.]{{1,70}}:?[ |-]{{1,3}})?"
    rf"{_COLOUR}\[? {{0,6}}{_COLOUR}"
    rf"(?:{LEVEL}|TRAIN|EVAL|LOGS)\b[ \]:|-]{{0,6}}"
    rf"|{LEVEL}:[\w.]{{1,80}}:|\[[\w.-]{{1,60}}:\d{{5,7}}\] |\[\d{{10}}\.\d{{6}}\] "
    rf"|\[{DATE_TIME}[\d.,]{{0,10}}\] |\[{CTIME}\] |\[ {{0,4}}\d{{1,8}}\.\d{{6}}\] "
)
HEAD = re.compile(rf"(?P<tags>(?:{_COLOUR}(?:{TAG}|{_LABEL})){{0,4}})(?P<prefix> ?{_COLOUR}(?:{_PREFIX}))?")
_STARS = r"(?:\*{1,3} )?"
_END_STARS = r"(?: \*{3}| \*(?= |$))?"
EXCEPTION = (
    r"(?:\w{1,40}\.){0,8}_?[A-Z]\w{0,60}?"
    r"(?:Error|Exception|Interrupt|Exit|NotMet|Iteration|Expired|Timeout)(?=:| |$)"
    r"|(?:Exception|Error)(?=:)|(?:[a-z_]\w{0,40}\.){1,8}[A-Z]\w{1,60}(?=: )|_?queue\.(?:Empty|Full)\b"
)
HEADING = (
    r"C\+\+ Traceback \(most recent call last\):|(?:C\+\+|Python) Call Stacks \(More useful to \w+\):"
    r"|Error Message Summary:"
)
FIELD = r"(?:time|host|rank|exitcode|error_file|traceback) {0,7}: "
PYTHON_FRAME = r"File \"[^\"]{1,500}\", line \d+"

_WHOLE_LINES = (
    r"(?P<side>[-=]{5,200}) {1,2}[A-Za-z][A-Za-z ]{2,40} (?P=side)",
    r"-{10,200}|={10,200}",
    r"During handling of the above exception, another exception occurred:",
    r"The above exception was the direct cause of the following exception:",
    r"Exception in thread [^:]{1,80}:|Process [\w-]{1,40}-\d+(?::\d+)?:|--- Logging error ---",
    r"(?:-- )?Process \d+ terminated with the following error:",
    r"\[Previous line repeated \d+ more times?\]",
    r"No stack trace in paddle, may be caused by external reasons\.|PaddlePaddle Call Stacks:",
    rf"{_STARS}Aborted at \d+ \(unix time\) try \S+ -d \S+ if you are using GNU date{_END_STARS}",
    rf"{_STARS}SIG[A-Z]+ \(@\w+\) received by PID \d+ \([^)]{{1,60}}\)"
    rf"(?: from PID \d+;)? stack trace:{_END_STARS}",
    rf"{_STARS}Check failure stack trace:{_END_STARS}",
    r"\[(?:TimeInfo|SignalInfo): [^\]]{1,200}\]|\[operator <? ?[\w.]{1,80} ?>? error\]",
    r"terminate called after throwing an instance of '[^']{1,200}'",
    r"terminate called (?:without an active exception|recursively)",
    r"(?:Current thread|Thread) 0x[0-9a-f]+ \(most recent call first\):|<no Python frame>",
    r"Exception raised from \S{1,200} at \S{1,300} \(most recent call first\):",
    r"Thread \d+ \((?:Thread 0x[0-9a-f]+ \(LWP \d+\)(?: \"[^\"]{0,40}\")?|LWP \d+[^)]{0,40})\):",
    r"\[(?:New LWP \d+|Thread debugging using libthread_db enabled|Inferior \d+ \(process \d+\) detached)\]",
    r"\S{1,200} FAILED(?= -{3})|Root Cause \(first observed failure\):|Failures:(?= +(?:\[\d|<NO|-))",
    r"<NO_OTHER_FAILURES>|\[\d+\]:(?= +time +:)",
    r"Process name: +\[\[?[^\]]{1,80}\],?\d*\]?|Exit code: +\d+",
    r"Primary job +terminated normally, but \d+ process(?:es)? returned",
    r"\w{3,8} detected that one or more processes exited with non-zero status, thus causing",
    r"(?:mpirun|mpiexec|orterun|prterun) noticed that process rank .{1,200}? signal \d+ \([^)]{1,40}\)\.",
    r"WARNING: Logging before InitGoogleLogging\(\) is written to STDERR",
    r"double free or corruption \(\S{1,10}\)|free\(\): invalid (?:pointer|size)",
    r"corrupted double-linked list",
    r"Python v\d[\d.]{1,10} \(\S{1,200}\)",
)
_BEGINNINGS = (
    r"PC: @ +\w+|@ +(?:0x[0-9a-f]+|\(nil\)) ",
    rf"frame #\d+: |{GDB_FRAME}|#\d{{1,6}} {{1,3}}(?:<signal handler|[\w:~]{{1,200}} \()",
    r"\(gdb\) |Backtrace stopped: ",
    r"\[Hint: |what\(\):|FatalError: |Fatal Python error: |Extension modules: |Exception ignored in",
    r"(?:[A-Za-z]:|[\w.]{0,40})[/\\]\S{1,300}\.py:\d+: \w{0,40}Warning: |warnings\.warn\(",
    r"Container rank \d+ status |env \{'|launch proc_id:|trainers_endpoints: ",
    r"server not ready, |not ready endpoints:|Initializing distributed: ",
    r"srun: |slurmstepd(?:-[\w.-]{1,60})?: |wandb: |usage: |[\w.-]{1,60}\.py: error: ",
    r"\S{1,200}\.sh: (?:line \d+:|行 \d+:|第 \d+ 行：)|ERROR: Unexpected ",
    r"(?:mpirun|mpiexec|orterun|prterun) has exited due to |MPI_ABORT was invoked on ",
    r"= {1,3}(?:BAD TERMINATION|PID \d+ RUNNING|RANK \d+ PID|EXIT CODE:|KILLED BY SIGNAL:|CLEANING UP)",
    r"YOUR APPLICATION TERMINATED|[\w.-]{1,60}:\d+:\d+ \[\d+\] (?:NCCL|\S{1,60} NCCL) ",
    r"\[?[\w.-]{1,30}@[\w.-]{1,40}[: ][^ ]{1,100}[$#] |\[PRECISION\] |FLAGS\(name=|Found inf or nan",
)
_KINDS = {
    "tag": TAG,
    "prefix": _PREFIX,
    "dated": DATE_TIME,
    "heading": HEADING,
    "header": r"(?:Original |Compile )?Traceback \(most recent call last\):",
    "file": PYTHON_FRAME + r"(?:,? in(?: (?P<function>[\w<>.]{1,200})(?= |$)(?! [=+]))?)?",
    "spy": r"Process \d+: |Thread \w{1,20} \((?:idle|active|gil|active\+gil)\)(?:: \"[^\"]{0,80}\")?",
    "whole": "|".join(_WHOLE_LINES),
    "beginning": "|".join(_BEGINNINGS),
    "field": FIELD,
    "exception": EXCEPTION,
    "carets": r"[~^]{1,500}(?= |$)",
    "location": r"\(at \S{1,300}:\d+\)|at [(\[]\S{1,300}:\d+[)\]]",
    "spy_frame": r"[\w<>:~]{1,200} \([^ ()]{1,200}(?::\d+|\.so[\d.]{0,10})\)",
    "step": r"\[?(?P<word>[Ee]poch|[Ii]ter(?:ation)?|[Ss]tep)[ :=\[]{1,3}\d",
    "label": _LABEL,
    "number": r"(?P<digits>\d{1,3}) {1,7}(?=[A-Za-z_(]|0x)",
}
_LANDMARK = re.compile(
    rf"(?:(?<![^ ])|(?<=>:)|(?<=\d\]:)|(?<=\])(?=\[rank))(?=[^ ]){_COLOUR}"
    rf"(?:{'|'.join(f'(?P<{kind}>{pattern})' for kind, pattern in _KINDS.items())})"
)
_LABELLED = re.compile(rf" {{0,4}}({_LABEL})")
_LABELLED_FRAME = re.compile(rf" ({_LABEL}) {{0,4}}{PYTHON_FRAME}")
_QUOTES_TRACEBACK = re.compile(r"(?:\bmsg|traceback|stack) ?: $")
_LEADS_ON = re.compile(r"(?:\b(?:at|in|on|for|of|to|from|since|until|during)|[,:=(]) $")
_IN_SOURCE = re.compile(r"(?:\b(?:raise|except|as|from|import)|[,=]) $")
_SHELL_WORDS = (
    "Segmentation fault|Aborted|Bus error|Illegal instruction|Floating point exception|Killed|Terminated"
    "|段错误|已放弃|已杀死|已终止|总线错误|非法指令"
)
_SHELL_ENDING = re.compile(rf"(?<=[^: ]) +((?:{_SHELL_WORDS})(?: ?[(（](?:core dumped|核心已转储)[)）])?)$")
_KEYWORDS = frozenset({"import", "from", "raise", "with", "for", "if", "assert", "class"})
_HEAD_LENGTH = 500


def _shape(label: str) -> str:
    return re.sub(r"[\d ]+", "", label)[:4] + label.rstrip()[-1]


def split_lines(line: str) -> Iterator[str]:
    pieces = _Splitter(line).split()
    if len(pieces) == 1:
        yield line
        return
    for piece in pieces:
        # A shell's last word is a line of its own only if nothing follows it, or it may be quoted text.
        shell = _SHELL_ENDING.search(piece, max(0, len(piece) - 60))
        if shell and not piece.endswith(("FatalError", "error"), 0, shell.start()):
            yield from (piece[: shell.start()], shell[1])
        else:
            yield piece


class _Splitter:
    """One pass over a line's landmarks. Some begin a line anywhere, and some only inside their block."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._pieces: list[str] = []
        self._start = 0
        self._head = self._read_head()
        self._block: str | None = None
        self._in_report = False
        self._frame_number = 0
        self._step_word: str | None = None
        label = _LABELLED.match(text) or _LABELLED_FRAME.search(text)
        self._label_shape = _shape(label[1]) if label else None

    def split(self) -> list[str]:
        marks = [*_LANDMARK.finditer(self._text)]
        counts = Counter(mark["word"] or mark.lastgroup for mark in marks)
        for mark in marks:
            if mark.start() >= self._start:
                self._visit(mark, counts)
        self._cut(len(self._text))
        return self._pieces or [self._text]

    def _read_head(self) -> re.Match[str]:
        head = HEAD.match(self._text, self._start, self._start + _HEAD_LENGTH)
        assert head  # Every part of it is optional.
        return head

    def _cut(self, at: int) -> None:
        piece = self._text[self._start : at]
        if piece.strip():
            self._pieces.append(piece.rstrip(" "))
            self._step_word = None
        if at > self._start:
            self._start = at
            self._head = self._read_head()

    def _only_space(self, start: int, end: int) -> bool:
        return end <= start or (end - start < _HEAD_LENGTH and self._text[start:end].isspace())

    def _begin(self, mark: re.Match[str]) -> None:
        """It begins a line, unless it is the first word of the message."""
        if self._head.end() == self._start or not self._only_space(self._head.end(), mark.start()):
            self._cut(mark.start() if self._start or self._text[: mark.start()].strip() else 0)

    def _end(self, mark: re.Match[str]) -> None:
        at = mark.end()
        while self._text.startswith(" ", at):
            at += 1
        if at > mark.end():
            self._cut(at)

    def _visit(self, mark: re.Match[str], counts: Counter[str | None]) -> None:
        kind, at = mark.lastgroup, mark.start()
        before = self._text[max(self._start, at - 20) : at]
        tagged, bare = bool(self._head["tags"]), self._head.end() == self._start
        if kind == "tag" or (kind == "label" and self._is_next_label(mark)):
            after_progress_bar = before.endswith("]") and self._text.find("\r", self._start, at) >= 0
            if (before.endswith(" ") or after_progress_bar) and not (
                self._label_shape and at < self._head.end("tags")
            ):
                self._cut(at)
        elif kind == "prefix" or (kind == "dated" and counts[kind] > 3 and not _LEADS_ON.search(before)):
            if not (tagged and self._only_space(self._head.end("tags"), at)) and at >= self._head.end():
                self._cut(at)
                self._block = None if self._block == "python" else self._block
        elif kind in ("whole", "heading", "header", "file", "spy", "beginning"):
            self._visit_block_line(mark, before)
        elif kind == "location":
            self._end(mark)
        elif kind == "field" and self._in_report:
            self._begin(mark)
        elif not tagged:
            self._visit_inside_block(mark, before, bare and counts[mark["word"]] > 2)

    def _is_next_label(self, mark: re.Match[str]) -> bool:
        """`task 0: Killed` and `step 3: loss` have none."""
        if _shape(mark[0]) != self._label_shape:
            return False
        before = self._text[max(0, mark.start() - 12) : mark.start()]
        return not before.lower().endswith(
            ("task ", "tasks ", "step ", "rank ", "epoch ", "line ", "sample ")
        )

    def _visit_block_line(self, mark: re.Match[str], before: str) -> None:
        kind = mark.lastgroup
        if not (kind == "header" and _QUOTES_TRACEBACK.search(before)):
            self._begin(mark)
        if kind == "file":
            self._block = "python"
            if mark["function"] in _KEYWORDS:  # Markdown ate `<module>`.
                self._cut(mark.start("function"))
                return
        elif kind == "heading":
            self._block, self._frame_number = "native" if mark[0].startswith("C++") else None, 0
        elif kind == "spy":
            self._block = "spy"
        elif kind == "whole" and mark[0].endswith("]:"):
            self._in_report = True
        if kind != "beginning" and not mark[0].endswith(" "):
            self._end(mark)

    def _visit_inside_block(self, mark: re.Match[str], before: str, may_be_step: bool) -> None:
        kind = mark.lastgroup
        if kind == "exception" and self._block == "python" and not _IN_SOURCE.search(before):
            self._begin(mark)
            self._block = None
        elif (kind, self._block) in (("carets", "python"), ("spy_frame", "spy")):
            if kind == "spy_frame" or "^" in mark[0]:
                self._begin(mark)
                self._end(mark)
        elif kind == "number" and self._block == "native" and int(mark["digits"]) == self._frame_number:
            self._begin(mark)
            self._frame_number += 1
        elif kind == "step" and may_be_step and self._is_next_step(mark, before):
            self._cut(mark.start())
            self._step_word = mark["word"]

    def _is_next_step(self, mark: re.Match[str], before: str) -> bool:
        """Unprefixed progress shows that a process outlived the traceback before it."""
        fits = self._block != "python" and self._step_word in (None, mark["word"])
        return fits and not _LEADS_ON.search(before)
