import errno
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from paddlelogview.annotations.store import AnnotationStore
from paddlelogview.base.errors import InputError
from paddlelogview.base.folders import data_folder
from report_samples import annotate, annotations_of, traceback, write_run
from support import ROOT, load

WRITER = """
import os, sys
from paddlelogview.annotations.store import AnnotationStore
from paddlelogview.runs.run import Run
snapshot, store = Run([sys.argv[1]]).load(), AnnotationStore()
for line in range(1, 11):
    store.add(snapshot, "comment", sys.argv[2], line_ids=[snapshot.line_id("workerlog.0", line)])
os._exit(9)
"""


@pytest.fixture
def run(tmp_path):
    return write_run(tmp_path / "run")


def stored(annotation_id):
    return data_folder() / "annotations" / f"{annotation_id}.json"


def test_every_kind_is_found_again_and_the_logs_folder_is_untouched(run):
    before = sorted(run.rglob("*"))
    annotate(run, "bookmark", "", "workerlog.0", 5)
    annotate(run, "comment", "损失很高", "workerlog.1", 9, 7)
    annotate(run, "comment", "slow node", rank=2)
    annotate(run, "summary", "It broke.")
    found = annotations_of(run)
    assert [(each.kind, each.place, each.text, each.rank) for each in found.items] == [
        ("summary", "", "It broke.", None),
        ("comment", "rank 2", "slow node", 2),
        ("bookmark", "workerlog.0:5", "", 0),
        ("comment", "workerlog.1:7-9", "损失很高", 1),
    ]
    assert found.on_rank(2) == found.items[1:2]
    assert sorted(run.rglob("*")) == before


def test_a_range_may_end_in_another_log(run):
    snapshot, store = load(run), AnnotationStore()
    store.add(snapshot, "comment", "x", line_ids=[snapshot.line_id(f"workerlog.{n}", 5) for n in (2, 1, 0)])
    assert store.read(snapshot).items[0].place == "workerlog.2:5 – workerlog.0:5"


def test_toggling_editing_removing_and_undoing(run):
    snapshot, store = load(run), AnnotationStore()
    for expected in (1, 0, 1):
        store.toggle_bookmark(snapshot, [snapshot.line_id("workerlog.0", 3)])
        assert len(store.read(snapshot).items) == expected
    (bookmark,) = store.read(snapshot).items
    store.edit(bookmark.id, "look")
    store.read(snapshot)
    store.remove(bookmark.id)
    assert not annotations_of(run).items
    assert not list(data_folder().rglob("*.json"))
    store.restore(bookmark.id)
    assert [(each.kind, each.text) for each in annotations_of(run).items] == [("comment", "look")]


def test_the_users_cause_overrules_the_verdict_and_says_so(run):
    annotate(run, "cause", "first guess", rank=0)
    annotate(run, "cause", "bad batch", "workerlog.2", 12)
    ours, found = load(run).verdict, annotations_of(run)
    verdict = found.overrule(ours)
    assert len(found.items) == 1
    assert verdict.headline == "Rank 2 is the real cause (marked by the user)"
    failure = verdict.first_failure
    assert (failure.rank, failure.file, failure.line) == (2, "workerlog.2", 12)
    assert failure.summary.startswith("bad batch\n")
    assert ours.headline in verdict.explanation
    assert [state.rank for state in verdict.ranks if state.role == "cause"] == [2]


def test_a_cause_does_not_overrule_a_later_attempt(run):
    annotate(run, "cause", rank=0)
    snapshot = load(run)
    verdict = replace(snapshot.verdict, attempt=2, attempts=2)
    found = AnnotationStore().read(replace(snapshot, diagnosis=replace(snapshot.diagnosis, verdict=verdict)))
    assert len(found.items) == 1
    assert found.overrule(verdict) is verdict


def test_two_processes_that_then_crash_lose_nothing(run):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, str(run), name]) for name in "ab"]
    assert [writer.wait(120) for writer in writers] == [9, 9]
    assert sorted(each.text for each in annotations_of(run).items) == ["a"] * 10 + ["b"] * 10


def test_an_open_store_sees_what_another_does_and_keeps_an_edit_of_what_it_removed(run):
    snapshot, here, there = load(run), AnnotationStore(), AnnotationStore()
    assert not here.read(snapshot).items
    added = there.add(snapshot, "summary", "one")
    assert here.read(snapshot).summary.text == "one"
    there.remove(added)
    here.edit(added, "two")
    assert there.read(snapshot).summary.text == "two"


def test_a_full_disk_loses_nothing(run, monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    snapshot, store = load(run), AnnotationStore()
    store.add(snapshot, "summary", "old")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        store.add(snapshot, "summary", "new")
        found = store.read(snapshot)
        assert (found.summary.text, found.summary.saved, store.has_unsaved) == ("new", False, True)
        assert "No space left" in found.problems[0]
        assert annotations_of(run).summary.text == "old"
    assert not store.read(snapshot).problems
    assert [each.text for each in annotations_of(run).items] == ["new"]


@pytest.mark.parametrize(
    "damage", [b"", b"\0" * 99, b'{"version": 1, "id', b"[]", b'{"version": "1"}', b"[" * 9999]
)
def test_a_damaged_file_is_replaced_by_its_spare_or_else_named(run, damage):
    path = stored(annotate(run, "summary", "kept"))
    annotate(run, "bookmark", "", "workerlog.0", 4)
    path.write_bytes(damage)
    assert annotations_of(run).summary.text == "kept"
    (path.parent / "spare" / path.name).unlink()
    found = annotations_of(run)
    assert [each.kind for each in found.items] == ["bookmark"]
    assert str(path) in found.problems[0]
    assert path.read_bytes() == damage


def test_a_newer_version_is_refused_and_never_overwritten(run):
    snapshot, store = load(run), AnnotationStore()
    added = store.add(snapshot, "summary", "mine")
    store.read(snapshot)
    newer = json.dumps({"version": 2, "anything": True})
    stored(added).write_text(newer)
    store.edit(added, "changed")
    store.remove(added)
    assert "newer paddlelogview" in store.read(snapshot).problems[0]
    assert stored(added).read_text() == newer


def test_version_1_files_still_load(tmp_path):
    fixture = shutil.copytree(ROOT / "tests" / "data" / "annotations-v1", tmp_path / "copy")
    found = AnnotationStore(fixture / "annotations").read(load(fixture / "logs"))
    assert [(each.kind, each.place, each.text, each.gone) for each in found.items] == [
        ("summary", "", "The reader fed a bad batch.", False),
        ("cause", "workerlog.1:6-7", "形状不对", False),
    ]


def test_a_line_that_left_the_disk_cannot_be_annotated(run):
    snapshot = load(run)
    (run / "workerlog.0").write_text(traceback("other"))
    with pytest.raises(InputError, match="no text on disk"):
        AnnotationStore().add(snapshot, "bookmark", line_ids=[snapshot.line_id("workerlog.0", 9)])
