"""Who wrote an annotation, handing annotations on, and losing nothing that was typed."""

import getpass
import re
import shutil
import subprocess
import sys

import pytest

from paddlelogview.annotations.store import AnnotationStore
from paddlelogview.base.errors import InputError
from paddlelogview.config.settings import save_setting
from report_samples import annotate, annotations_of, write_run
from support import load

# It dies with half a file written: the annotation itself (1), or its spare copy (2).
KILLED_WRITER = """
import os, sys
from paddlelogview.annotations.store import AnnotationStore
from paddlelogview.runs.run import Run
snapshot, store, calls = Run([sys.argv[1]]).load(), AnnotationStore(), []
def tear_and_die(descriptor):
    calls.append(descriptor)
    if len(calls) == int(sys.argv[2]):
        os.ftruncate(descriptor, 40)
        os._exit(9)
os.fsync = tear_and_die
store.edit(store.read(snapshot).summary.id, "new")
"""


@pytest.fixture
def run(tmp_path):
    return write_run(tmp_path / "run", "no such token=hunter2")


@pytest.fixture
def exported(run, tmp_path):
    save_setting("author", "林")
    annotate(run, "comment", "损失很高", "workerlog.1", 28)
    annotate(run, "summary", "It broke.")
    path = tmp_path / "shared.json"
    assert AnnotationStore().export_to(path, load(run), lambda text: text.replace("hunter2", "***")) == 2
    return path


def test_an_annotation_carries_the_login_name_and_the_date(run):
    annotate(run, "summary", "mine")
    byline = annotations_of(run).summary.byline
    assert re.fullmatch(rf"{re.escape(getpass.getuser())}, \d{{4}}-\d\d-\d\d \d\d:\d\d", byline)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_colleague_with_a_copy_of_the_logs_gets_them_once(run, exported, tmp_path, encoding):
    text = exported.read_text()
    assert "hunter2" not in text
    assert tmp_path.name not in text
    exported.write_text(text, encoding, newline="\r\n")
    snapshot, store = load(shutil.move(run, tmp_path / "theirs")), AnnotationStore(tmp_path / "their-data")
    assert [store.import_from(exported, snapshot) for _ in range(2)] == [2, 0]
    assert [(each.place, each.text, each.author, each.gone) for each in store.read(snapshot).items] == [
        ("", "It broke.", "林", False),
        ("workerlog.1:28", "损失很高", "林", False),
    ]


def test_an_import_replaces_nothing_that_was_edited_meanwhile(run, exported):
    snapshot, store = load(run), AnnotationStore()
    store.edit(store.read(snapshot).items[1].id, "second thoughts")
    assert [store.import_from(exported, snapshot) for _ in range(2)] == [1, 0]
    assert {each.text for each in store.read(snapshot).items} == {"It broke.", "损失很高", "second thoughts"}


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda text: text[:99], "not a file of annotations"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer paddlelogview"),
        (lambda text: text.replace('"id": "', '"id": "../'), "not a file of annotations"),
    ],
)
def test_a_bad_file_is_refused_whole(run, exported, tmp_path, change, complaint):
    exported.write_text(change(exported.read_text()))
    with pytest.raises(InputError, match=complaint):
        AnnotationStore(tmp_path / "their-data").import_from(exported, load(run))
    assert not (tmp_path / "their-data").exists()


def test_annotations_on_other_logs_are_refused(exported, tmp_path):
    with pytest.raises(InputError, match="other logs"):
        AnnotationStore().import_from(exported, load(write_run(tmp_path / "other", minute=20)))


@pytest.mark.parametrize("drafted_in_time", [True, False])
def test_a_comment_outlives_logs_that_are_overwritten_while_it_is_typed(run, drafted_in_time):
    snapshot, store = load(run), AnnotationStore()
    if not drafted_in_time:
        write_run(run, minute=20, opening="")
    draft = store.draft(snapshot, "comment", line_ids=[snapshot.line_id("workerlog.1", 28)])
    write_run(run, minute=20, opening="")
    store.save(snapshot, draft, "a long thought")
    (found,) = annotations_of(run).items
    assert (found.text, found.place, found.gone) == ("a long thought", "workerlog.1:28", True)
    assert ("ValueError" in found.quote) == drafted_in_time


@pytest.mark.parametrize(("torn_file", "expected"), [(1, "old"), (2, "new")])
def test_a_process_that_dies_in_the_middle_of_a_save_leaves_a_whole_text(run, torn_file, expected):
    annotate(run, "summary", "old")
    assert subprocess.call([sys.executable, "-c", KILLED_WRITER, str(run), str(torn_file)], timeout=120) == 9
    found = annotations_of(run)
    assert ([each.text for each in found.items], found.problems) == ([expected], ())
