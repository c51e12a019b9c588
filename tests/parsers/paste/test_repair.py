import html
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from damage import PASTED
from paddlelogview.base import limits
from paddlelogview.parsers.paste.repair import repair_paste
from paddlelogview.parsers.paste.signs import looks_pasted
from support import RECORDED, corpus_cases, needs_shared, write_logs

TRACEBACK = """Traceback (most recent call last):
  File "/app/train.py", line 8, in <module>
    main(sys.argv)
  File "/app/train.py", line 6, in main
    step(batch)
  File "/app/net.py", line 4, in step
    raise ValueError(message)
ValueError: (InvalidArgument) Sizes differ.
  [Hint: Expected a == b.] (at /paddle/phi/binary.cc:88)
  [operator < demo > error]
"""
GLOG = """\
I0314 09:00:05.120000 4102 trainer.cc:61] the first step is taken, and it took far longer than planned
W0314 09:00:06.120000 4103 reader.cc:12] the reader is slow, since others use its disk as well
I0314 09:00:07.120000 4102 trainer.cc:64] a checkpoint has been written to the usual folder
*** Aborted at 1741943259 (unix time) try "date -d @1741943259" if you are using GNU date ***
PC: @ 0x0 (unknown)
*** SIGSEGV (@0x0) received by PID 4102 (TID 0x7f10a27fc700) from PID 0; stack trace: ***
    @ 0x7f11c085a050 (unknown)
    @ 0x7f11c0b00123 demo::Run()
    @ 0x7f11c0b00456 main
Segmentation fault (core dumped)
"""
SIGNAL = """
---------------------------------------
C++ Traceback (most recent call last):
---------------------------------------
0 demo::Run(int, 3 const&)
1 demo::Wait()

----------------------
Error Message Summary:
----------------------
FatalError: `Termination signal` is detected by the operating system.
  [TimeInfo: *** Aborted at 1741943260 (unix time) try "date -d @1741943260" if you are using GNU date ***]
  [SignalInfo: *** SIGTERM (@0xffa) received by PID 4101 (TID 0x7f10b3e7b740) from PID 4090 ***]
""".replace("-" * 39, "-" * 38)
LAUNCHER = """LAUNCH INFO 2025-03-14 09:00:00,590 Watching Pod: qwerty, replicas 4, status running
[2025-03-14 09:00:06,001] [ INFO] topology.py:440 - ready
2025-03-14 09:00:07,001-INFO: iter: 20, eta: 2025-03-15 10:00:00
[2025/03/14 09:01:00] ppocr INFO: epoch: [1/200], global_step: 10
LAUNCH ERROR 2025-03-14 09:07:40,700 Container failed !!!
Container rank 2 status failed cmd ['python3', 'train.py'] code 1 log log/workerlog.2
LAUNCH INFO 2025-03-14 09:07:40,701 ------------------------- ERROR LOG DETAIL -------------------------
"""
GDB = """Thread 2 (Thread 0x7f10a27fc700 (LWP 4188) "python"):
#0 syscall () at syscall.S:38
#1 0x00007f11c0b00123 in demo::Wait (n=1) at demo.cc:5
#2 0x00007f11c0b00456 in demo::Loop()::{lambda()#1}::operator()() () from /env/lib/libdemo.so
#3 0x00007f11c0cd44a3 in ?? () from /lib/libstdc++.so.6
"""
TORCHRUN = """============================================================
train.py FAILED
------------------------------------------------------------
Root Cause (first observed failure):
[0]:
  time : 2025-03-14_09:07:40
  rank : 1 (local_rank: 1)
  exitcode : 1 (pid: 4102)
  traceback : Traceback (most recent call last):
    File "a.py", line 1, in main
      run()
    File "a.py", line 2, in run
      step()
    File "a.py", line 3, in step
      fail()
  KeyError: 'label'
============================================================
"""


def tagged(tag, text):
    return "".join(f"{tag}{line}\n" for line in text.splitlines())


LOGS = {
    "python": TRACEBACK,
    "glog": GLOG,
    "signal": SIGNAL,
    "launcher": LAUNCHER + TRACEBACK,
    "gdb": GDB,
    "torchrun": TORCHRUN,
    "mpi": tagged("[1,3]<stderr>:", GLOG + TRACEBACK),
    "mpi-time": tagged("Fri Mar 14 09:07:39 2025[1,3]<stderr>:", TRACEBACK),
    "torch": tagged("[rank3]: ", TRACEBACK),
    "tee": tagged("[default1]:[rank3]: ", TRACEBACK),
    "srun": tagged("3: ", GLOG) + "srun: error: node-a: task 3: Segmentation fault\n",
}


@pytest.mark.parametrize("damage", ["flat", "flat-collapsed"])
@pytest.mark.parametrize("kind", LOGS)
def test_lost_line_breaks_and_indentation_come_back(kind, damage):
    pasted = PASTED[damage](LOGS[kind].encode())
    assert looks_pasted(pasted)
    assert repair_paste(pasted).decode() == LOGS[kind]


@pytest.mark.parametrize(
    "damage", ["collapsed", "web-page", "entities", "quoted", "indented", "fenced", "wrapped"]
)
def test_markup_is_undone_and_prose_is_kept(damage):
    log = GLOG + TRACEBACK + SIGNAL
    pasted = PASTED[damage](log.encode())
    repaired = repair_paste(pasted).decode()
    assert looks_pasted(pasted)
    assert log in repaired
    assert ("Thanks!" in repaired) == (b"Thanks!" in pasted)


def test_bullets_break_tags_and_curly_quotes_are_undone():
    assert repair_paste(tagged("- ", GLOG).encode()).decode() == GLOG
    for pasted in (TRACEBACK.replace("\n", "<br>"), re.sub('"(.*)"', r"“\1”", TRACEBACK)):
        assert looks_pasted(pasted.encode())
        assert repair_paste(pasted.encode()).decode() == TRACEBACK


def test_a_channel_that_markdown_took_for_html_comes_back():
    pasted = LOGS["mpi"].replace("<stderr>", "").encode()
    assert looks_pasted(pasted)
    assert repair_paste(pasted).decode() == LOGS["mpi"]


def test_issue_titles_before_frame_numbers_are_removed():
    pasted = (
        GDB.replace("#1", "Add a README  #1")
        .replace("#2", "fix typo #2")
        .replace("#3", "v2, at last #3 (closed)")
    )
    assert looks_pasted(pasted.encode())
    assert repair_paste(pasted.encode()).decode() == GDB


def test_quoted_words_of_a_shell_stay_in_their_line():
    log = LAUNCHER.replace("ready", "sample: 'Killed by Segmentation fault (core dumped) again'")
    assert repair_paste(PASTED["flat"](log.encode())).decode() == log


STEPS = "".join(f"2025-03-14 09:00:0{step},000 INFO step {step}\n" for step in range(5))
REAL = {
    "forwarded": tagged("2025-03-14 09:00:00,000 INFO 2025-03-14 09:00:00,000 INFO ", GLOG),
    "collision": STEPS + GLOG.replace("planned\n", "planned ").replace("well\n", "well "),
    "collided-header": TRACEBACK.replace("last):\n", "last):", 1),
    "flattened-by-logger": STEPS + "2025-03-14 09:00:09,000 ERROR " + TRACEBACK.replace("\n", " ") + "\n",
    "repr": f"worker said {TRACEBACK!r}\n",
    "json": json.dumps({"log": GLOG + TRACEBACK}) + "\n",
    "progress": "".join(f"\r{line}" for line in STEPS.splitlines()),
    "sampled-markdown": STEPS + "```python\n" + TRACEBACK + "```\n> quoted\n" + STEPS,
    "sampled-html": STEPS + html.escape("<a href='x'>\"y\"</a>") + "<br>a<br>b<br>\n",
    "megatron": "> building datasets\n" + tagged(" ", STEPS),
    "even-lines": STEPS.replace("\n", " of the run, all lines as long as each other\n  detail\n"),
    "table": STEPS + "".join(f"| {word:60} |\n" for word in ("a", "bb", "ccc", "dddd")),
    "dates": "saved 2025-03-14 09:00:00, 2025-03-14 10:00:00 and 2025-03-14 11:00:00\n",
    "labelled-gdb": tagged("node-a: ", GDB) + tagged("node-b: ", GDB),
}


@pytest.mark.parametrize("log", [*LOGS.values(), *REAL.values()], ids=[*LOGS, *REAL])
def test_a_real_log_is_not_taken_for_a_paste(log):
    assert not looks_pasted(log.encode())


def assert_none_looks_pasted(cases):
    for path in (path for case in cases for path in (case / "logs").rglob("*") if path.is_file()):
        data = path.read_bytes()
        for size in (300, 1000, 3000, 32_000):  # As a live log is seen while it grows.
            assert not looks_pasted(data[:size]), (path, size)


def test_no_recorded_log_looks_pasted_at_any_length():
    assert_none_looks_pasted(RECORDED.iterdir())


@needs_shared
def test_no_unpasted_corpus_log_looks_pasted_at_any_length():
    assert_none_looks_pasted(case for case in corpus_cases() if not case.name.endswith("-pasted"))


@given(
    st.lists(
        st.sampled_from("".join(LOGS.values()).splitlines()) | st.text("ab1 :[]", max_size=9), max_size=30
    )
)
def test_repair_keeps_every_letter_and_digit_in_order(lines):
    text = " ".join(lines)
    repaired = repair_paste(text.encode()).decode()
    assert re.sub(r"\W|module|stderr", "", repaired) == re.sub(r"\W|module|stderr", "", text)


def test_a_paste_is_announced_and_its_original_is_kept(logs, find):
    pasted = PASTED["flat"](GLOG.encode())
    files = find(write_logs(logs, {"paste.txt": pasted}))
    (file,) = files.refresh().files
    assert (file.pasted, file.original.read_bytes(), file.path.read_text()) == (True, pasted, GLOG)
    assert "paste.txt was damaged by pasting" in files.refresh().warnings[0]
    write_logs(logs, {"paste.txt": PASTED["flat"](TRACEBACK.encode()).decode().encode("utf-16")})
    assert files.refresh().files[0].path.read_text() == TRACEBACK


def test_repair_can_be_turned_off(logs, find):
    write_logs(logs, {"paste.txt": PASTED["flat"](GLOG.encode())})
    listing = find(logs, repair_pastes=False).refresh()
    assert (listing.files[0].path, listing.warnings) == (logs / "paste.txt", ())


def test_a_paste_past_the_limit_is_shown_as_it_is(logs, find, monkeypatch):
    monkeypatch.setattr(limits, "PASTE_BYTES", 100)
    listing = find(write_logs(logs, {"paste.txt": PASTED["flat"](GLOG.encode())})).refresh()
    assert (listing.files[0].path, listing.files[0].pasted) == (logs / "paste.txt", False)
    assert "too large to repair" in listing.warnings[0]
