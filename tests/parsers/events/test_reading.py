"""Every shape of error and stack."""

# ruff: noqa: E501

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paddlelogview.config.knowledge import load_knowledge
from paddlelogview.diagnosis.judge import Circumstances, Judge
from paddlelogview.parsers.lines.excerpt import Excerpt
from paddlelogview.parsers.lines.line import parse_line
from paddlelogview.parsers.lines.prefix import Tag
from paddlelogview.parsers.stacks.symbols import clean_symbol
from verdict_logs import block, segv, torchrun_failure, traceback, watchdog

KNOWLEDGE = load_knowledge()
SHAPES = {
    "chain": (
        traceback("KeyError: 1", "inner")
        + "\nDuring handling of the above exception, another exception occurred:\n\n"
        + traceback("OSError: gone"),
        "OSError: gone",
        "step",
    ),
    "loader": (
        traceback("KeyError: Caught KeyError in DataLoader worker process 0.")
        + "Original "
        + traceback("KeyError: 'image'", "fetch"),
        "KeyError: 'image'",
        "fetch",
    ),
    "own-exception": (traceback("pkg.Oops: no"), "pkg.Oops: no", "step"),
    "no-indentation": (
        "".join(line.lstrip() for line in traceback().splitlines(True)),
        "ValueError: bad batch",
        "step",
    ),
    "syntax": (
        '  File "/app/a.py", line 3\n    def f(:\n          ^\nSyntaxError: invalid syntax\n',
        "SyntaxError: invalid syntax",
        "<module>",
    ),
    "group": (
        block("""
        .
          + Exception Group Traceback (most recent call last):
          |   File "/app/a.py", line 9, in <module>
          |     run()
          | ExceptionGroup: tasks (1 sub-exception)
          +-+---------------- 1 ----------------
            | Traceback (most recent call last):
            |   File "/app/a.py", line 3, in load
            |     open(x)
            | OSError: gone
            +------------------------------------
    """),
        "OSError: gone",
        "load",
    ),
    "paddle-1": (
        traceback("paddle.fluid.core_avx.EnforceNotMet: ")
        + block("""
        --------------------------------------------
        C++ Call Stacks (More useful to developers):
        --------------------------------------------
        0   std::string paddle::platform::GetTraceBackString<char const*>(char const*&&, char const*, int)
        1   paddle::operators::DemoOp::InferShape(paddle::framework::InferShapeContext*) const

        ----------------------
        Error Message Summary:
        ----------------------
        InvalidArgumentError: Sizes differ.
          [operator < demo > error]
    """),
        "InvalidArgumentError: Sizes differ.\n  [operator < demo > error]",
        "step",
    ),
    "long-message": (
        traceback("MemoryError: (ResourceExhausted) No room.\n\n1. Use a smaller batch. (at a.cc:9)\nsaving"),
        "MemoryError: (ResourceExhausted) No room.\n1. Use a smaller batch. (at a.cc:9)",
        "step",
    ),
    "static-graph": (
        traceback(
            'ValueError: In user code:\n\n    File "/app/a.py", line 3, in build\n      y = f(x)\n\n    InvalidArgumentError: Sizes differ. (at a.cc:9)'
        ),
        "InvalidArgumentError: Sizes differ. (at a.cc:9)",
        "step",
    ),
    "check": (
        "F0314 09:07:39.1 4102 a.cc:88] Check failed: n == 4\n*** Check failure stack trace: ***\n    @     0x7f11c0a1b2cd  google::LogMessage::Fail()\n    @     0x7f11c0b00123  demo::Run()\n",
        "Check failed: n == 4",
        "demo::Run",
    ),
    "absl": (
        "*** SIGSEGV received at time=1741943259 on cpu 3 ***\n    @     0x7f11c0b00123         64  demo::Run()\n",
        "SIGSEGV received at time=1741943259 on cpu 3",
        "demo::Run",
    ),
    "c10": (
        "terminate called after throwing an instance of 'c10::Error'\n  what():  bad\nException raised from f at a.cpp:6 (most recent call first):\nframe #0: c10::Error::Error(c10::SourceLocation, std::string) + 0x96 (0x7f11 in /libc10.so)\nframe #1: demo::Run() + 0x1 (0x7f12 in /libdemo.so)\n",
        "terminate called after throwing an instance of 'c10::Error'\n  what():  bad",
        "demo::Run",
    ),
    "faulthandler": (
        'Fatal Python error: Bus error\n\nThread 0x01 (most recent call first):\n  File "/a.py", line 1 in idle\n\nCurrent thread 0x02 (most recent call first):\n  File "/a.py", line 2 in crash\n',
        "Fatal Python error: Bus error",
        "crash",
    ),
    "gdb": (
        "Program received signal SIGSEGV, Segmentation fault.\n(gdb) bt\n#0  0x00007f11 in demo::Wait (this=<optimized out>,\n    n=1) at demo.cc:5\n#1  0x00007f12 in ?? () from /libc.so.6\n",
        "Program received signal SIGSEGV, Segmentation fault.",
        "demo::Wait",
    ),
    "py-spy": (
        'Process 4102: python a.py\nPython v3.11.7 (/usr/bin/python)\n\nThread 4102 (idle): "MainThread"\n    wait (threading.py:320)\n    load (a.py:8)\n',
        "",
        "load",
    ),
}


def excerpt(text, name="a.log"):
    lines = tuple(
        parse_line(raw, number, KNOWLEDGE.formats) for number, raw in enumerate(text.encode().split(b"\n"), 1)
    )
    return Excerpt(name, lines, {Tag(): len(lines)})


def only_event(text):
    (stream,) = KNOWLEDGE.reader.read(excerpt(text))
    (event,) = stream.events
    return event


@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_is_one_event(name):
    text, summary, innermost = SHAPES[name]
    event = only_event(text)
    assert (event.summary, event.stacks[0].shown[0].symbol) == (summary, innermost)


def test_frames_know_their_lines():
    (stack,) = only_event(traceback()).stacks
    assert [(frame.location, frame.lines) for frame in stack.frames] == [
        ("/app/train.py:12", (4, 5)),
        ("/app/train.py:30", (2, 3)),
    ]


def test_a_recursion_folds_to_one_turn():
    (stack,) = only_event(segv(1, frames=["main()", *["demo::Ping()", "demo::Pong()"] * 5000])).stacks
    assert [frame.symbol for frame in stack.shown] == ["demo::Pong", "demo::Ping", "main"]
    assert len(stack.frames) == 10_001


@pytest.mark.parametrize(
    ("printed", "symbol"),
    [
        ("_ZN4demo4LoopESt6vectorIiSaIiEE", "demo::Loop"),
        ("_ZN4demo4LoopESt6vec", "demo::Loop"),
        ("void demo::Box<std::pair<int, int> >::Put(int) const", "demo::Box<>::Put"),
        ("demo::Call::operator()(int) const", "demo::Call::operator()"),
        ("demo::operator<<(std::ostream&)", "demo::operator<<"),
        ("demo::Name[abi:cxx11]()", "demo::Name"),
        ("demo::Readerpaddle::ops::Queue::Wait() ()", "demo::Reader<>::Wait"),
        ("pybind11::init<a>, b const&)::{lambda(x)#3}::_FUN(y)", "pybind11::init"),
        ("?? ()", "(unknown)"),
    ],
)
def test_symbols(printed, symbol):
    assert clean_symbol(printed) == symbol


LINES = sorted(
    {
        line
        for text in (
            *(shape[0] for shape in SHAPES.values()),
            segv(1),
            watchdog(1),
            torchrun_failure(1, -9, 7),
        )
        for line in text.split("\n")
    }
)
JUMBLE = st.lists(
    st.builds(
        lambda line, cut, end: line[:cut] + end,
        st.sampled_from(LINES),
        st.sampled_from([9, 30, 999, 999]),
        st.sampled_from(["\n", "\n", "", "\r"]),
    ),
    max_size=40,
).map("".join)


@given(JUMBLE, JUMBLE)
def test_any_jumble_of_lines_is_judged(console, worker):
    excerpts = [excerpt(console), excerpt(worker, "workerlog.1")]
    counts = {each.file: len(each.lines) for each in excerpts}
    for incident in Judge(KNOWLEDGE).diagnose(excerpts, Circumstances()).incidents:
        assert incident.line in incident.lines and incident.lines[-1] <= counts[incident.file]
