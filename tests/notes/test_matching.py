import pytest

from note_samples import STEP, crash, glog, ids, note, open_run, traceback
from paddlelogview.config.options import Options
from paddlelogview.notes.drafting import draft_note
from paddlelogview.notes.links import issue_search, source_links
from paddlelogview.notes.trial import Trial
from support import RECORDED, load, write_logs

OTHER_ERROR = traceback("KeyError: 'image'")
STOPPED = crash("ncclAllReduce", signal="SIGTERM", pid=5211, sender=5188)
DEVICE = "Please NOTE: device: 0, GPU Compute Capability: 8.0, Driver API Version: 12.2"


def test_a_match_says_what_matched_and_links_the_frames_of_every_rank(tmp_path):
    mine = note('message = "Stale file handle"\nframes = ["read_shard in loader.py", "main"]')
    snapshot = open_run(tmp_path, {f"workerlog.{rank}": traceback() for rank in range(3)}, mine=mine)
    [match] = snapshot.notes
    assert [(reason.text, reason.line) for reason in match.reasons] == [
        ("Message: Stale file handle", 6),
        ("Frame: read_shard", 4),
        ("Frame: main", 2),
    ]
    assert set(match.frame_lines) == {(f"workerlog.{rank}", line) for rank in range(3) for line in (2, 4)}
    assert match.ranks == (0, 1, 2) and match.explains_verdict
    assert snapshot.verdict.notes == (match.summary,)


def test_the_more_specific_note_is_first_and_no_victim_passes_a_cause(tmp_path):
    snapshot = open_run(
        tmp_path,
        {"workerlog.0": STOPPED, "workerlog.1": traceback()},
        broad=note(),
        narrow=note('message = "Stale file"\nframes = ["read_shard"]'),
        pushy=note('frames = ["read_shard", "main"]\nalso = "Errno"', "victim", 'outranks = ["narrow"]'),
    )
    assert ids(snapshot) == ["narrow", "broad", "pushy", "sigterm-waiting-for-peer", "launcher-sigterm"]
    assert [match.explains_verdict for match in snapshot.notes[-2:]] == [False, False]


@pytest.mark.parametrize(
    "log",
    [
        pytest.param(STEP + "WARNING: Stale file handle, retrying\n", id="healthy"),
        pytest.param(
            "WARNING: Stale file handle, retrying\n" + STEP + "saving\n" + OTHER_ERROR, id="outlived line"
        ),
        pytest.param(traceback() + STEP * 20 + "saving\n" + OTHER_ERROR, id="outlived traceback"),
        pytest.param("Stale file handle\n" + "loading\n" * 900 + OTHER_ERROR, id="far from the failure"),
        pytest.param(traceback("KeyError: 'a'", source='hints["Stale file handle"]'), id="source line"),
        pytest.param(traceback("KeyboardInterrupt") + "close: Stale file handle\n", id="interrupted"),
    ],
)
def test_a_cause_note_does_not_match_what_did_not_end_the_run(tmp_path, log):
    snapshot = open_run(tmp_path, log, mine=note())
    assert (snapshot.verdict.outcome == "ok") is log.endswith("retrying\n")
    assert "mine" not in ids(snapshot)


def test_a_line_that_leads_up_to_the_failure_is_found_in_a_long_log(tmp_path):
    log = (
        STEP * 900
        + "read: Stale file handle\n"
        + "retrying\n" * 30
        + crash("phi::Read()")
        + "closing\n" * 300
    )
    [match] = open_run(tmp_path, log, mine=note()).notes
    assert match.lines == (("workerlog.0", 901),) and match.explains_verdict


def test_a_harmless_note_matches_anywhere(tmp_path):
    log = STEP * 900 + "Found inf or nan, current scale is: 8.0, decrease to: 8.0*0.5\n" + STEP * 900
    assert ids(open_run(tmp_path, log)) == ["amp-scale-decrease"]


def test_a_cause_note_does_not_match_on_a_victim(tmp_path):
    lost = traceback("RuntimeError: [pair.cc:534] Connection closed by peer [192.0.2.1]:4")
    logs = {"workerlog.0": lost, "workerlog.1": OTHER_ERROR}
    found = ids(open_run(tmp_path, logs, mine=note('message = "closed by peer"')))
    assert found == ["missing-key-or-index", "torch-peer-gone"]


def test_only_the_judged_attempt_counts(tmp_path):
    logs = RECORDED / "paddle-rerun-failed-then-ok" / "logs"
    write_logs(tmp_path, {"mine.md": note('message = "Traceback (most recent"', role="harmless")})
    assert "mine" not in ids(load(logs, options=Options(note_folders=(tmp_path,))))
    assert "mine" in ids(load(logs, options=Options(note_folders=(tmp_path,), attempt=1)))


@pytest.mark.parametrize(
    ("between", "first"),
    [
        ("", "segv-before-cudnn-version"),
        (glog("device: 0, cuDNN Version: 8.9."), "segv-no-stack"),
        (glog(DEVICE, pid=5211) + glog("device: 1, cuDNN Version: 8.9.", 5211), "segv-before-cudnn-version"),
    ],
    ids=["missing", "present", "another process's"],
)
def test_a_missing_line_is_looked_for_in_the_whole_log_of_that_process(tmp_path, between, first):
    filler = "loading\n" * 500
    assert (
        ids(open_run(tmp_path, {"console.log": filler + glog(DEVICE) + between + filler + crash()}))[0]
        == first
    )


@pytest.mark.parametrize(("printed", "matches"), [("2.6.1", True), ("3.0.0", False), ("unknown", True)])
def test_a_printed_version_can_rule_a_note_out(tmp_path, printed, matches):
    mine = note('message = "Stale file"\nversions = { paddle = "2.6" }')
    snapshot = open_run(tmp_path, f"train with paddle {printed} and device cpu\n{traceback()}", mine=mine)
    assert ids(snapshot) == ["mine"] * matches
    reasons = [reason.text for match in snapshot.notes for reason in match.reasons]
    assert ("Version: Paddle 2.6.1" in reasons) is (printed == "2.6.1")


@pytest.mark.parametrize(
    ("banner", "revision"),
    [
        ("train with paddle 2.5.1 and device cpu", "v2.5.1"),
        ("paddlepaddle-gpu==2.2.1.post111", "v2.2.1"),
        ("train with paddle 2.0.0-rc1 and device cpu", "v2.0.0-rc1"),
        ("paddle commit id : " + "ab12" * 10, "ab12" * 10),
        ("train with paddle 0.0.0 and device cpu", "develop"),
        ("", "develop"),
    ],
)
def test_a_source_location_links_upstream_at_the_version_in_the_log(tmp_path, banner, revision):
    error = "ValueError: (InvalidArgument) Sizes differ. (at ..\\paddle\\phi\\kernels\\funcs\\gather.cu.h:88)"
    snapshot = open_run(tmp_path, f"{banner}\n{traceback(error)}")
    [link] = source_links(snapshot.diagnosis, snapshot.excerpts)
    file = "paddle/phi/kernels/funcs/gather.cu.h"
    assert link.url == f"https://github.com/PaddlePaddle/Paddle/blob/{revision}/{file}#L88"


@pytest.mark.parametrize(
    ("log", "query"),
    [
        (
            crash("phi::Table<float>::Find(int)", "phi::Lookup()"),
            '"Table::Find" "phi::Lookup" org:PaddlePaddle',
        ),
        (
            traceback("OSError: cannot open /home/me/a.bin with token=k3y for 'my job'"),
            '"OSError: cannot open"',
        ),
    ],
)
def test_the_issue_search_holds_what_is_telling_and_nothing_private(tmp_path, log, query):
    assert issue_search(open_run(tmp_path, log).diagnosis).query == query


@pytest.mark.parametrize("case", sorted(RECORDED.iterdir()), ids=lambda case: case.name)
def test_a_draft_matches_the_failure_that_it_was_made_from(case, tmp_path):
    snapshot = load(case / "logs", verdict_only=True)
    draft = draft_note(snapshot.diagnosis, snapshot.excerpts, {}, "en", str)
    result = Trial(snapshot.diagnosis, snapshot.excerpts, snapshot.notes).run(draft.text, tmp_path / "new.md")
    assert (result.match is not None and result.faults == ()) is (snapshot.verdict.outcome != "ok")


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        pytest.param(OTHER_ERROR, ["missing-key-or-index"], id="a fallback"),
        pytest.param(traceback("KeyError: 'LOCAL_RANK'"), ["started-without-launcher"], id="a better note"),
        pytest.param(
            "bind: Address already in use\nlistening\n" + OTHER_ERROR,
            ["missing-key-or-index"],
            id="a line before an error that explains itself",
        ),
        pytest.param(
            "No module named 'apex'\nloading\n" + traceback("RuntimeError: no score"), [], id="not fatal"
        ),
        pytest.param(
            OTHER_ERROR
            + "\nDuring handling of the above exception, another exception occurred:\n\n"
            + traceback("ZeroDivisionError: division by zero"),
            1,
            id="one fallback for a chain of errors",
        ),
    ],
)
def test_a_general_note_gives_way_and_what_the_job_got_past_is_no_cause(tmp_path, log, expected):
    found = ids(open_run(tmp_path, log))
    assert expected in (found, len(found))


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("Remount it.", "Remount it."),
        ("## What to try\n\n- Remount\n  it.\n- Restart.\n\n## History\n\nOld.", "- Remount it.\n- Restart."),
        ("## Why\n\nNFS.\n\n## Remedy\n\nRun\n```\nmount -a\n```", "Run\n```\nmount -a\n```"),
    ],
)
def test_what_to_try_is_a_section_of_the_note(tmp_path, body, advice):
    [summary] = open_run(
        tmp_path, traceback(), mine=note(body=f"{body}\n<!-- zh -->\n重新挂载。")
    ).verdict.notes
    assert (summary.what_to_try, summary.what_to_try.chinese) == (advice, "重新挂载。")
