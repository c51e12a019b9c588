import shutil
from dataclasses import replace

import pytest

from paddlelogview.annotations.store import AnnotationStore
from report_samples import BANNER, annotate, annotations_of, steps, traceback, write_run
from support import append, load, write_logs


@pytest.fixture
def run(tmp_path):
    folder = write_run(tmp_path / "run")
    annotate(folder, "summary", "mine")
    annotate(folder, "comment", "here", "workerlog.0", 12)
    return folder


def places(*paths):
    return [(each.place, each.gone) for each in annotations_of(*paths).items]


INTACT = [("", False), ("workerlog.0:12", False)]


def test_logs_may_grow_and_be_copied_and_moved(run, tmp_path):
    append(run / "workerlog.0", steps(20, 900))
    assert places(run) == INTACT
    assert places(shutil.copytree(run, tmp_path / "copy")) == INTACT
    moved = run.rename(tmp_path / "搬走 了")
    append(moved / "workerlog.2", steps(20, 30))
    assert places(moved) == INTACT


def test_the_folder_above_one_log_alone_or_a_renamed_log_may_be_opened(run, tmp_path):
    assert places(tmp_path) == [("", False), ("run/workerlog.0:12", False)]
    assert places(run / "workerlog.0") == INTACT
    assert places(shutil.copy(run / "workerlog.0", tmp_path / "saved.log"))[1] == ("saved.log:12", False)


def test_a_line_is_followed_when_the_start_of_its_log_is_dropped(tmp_path):
    write_logs(tmp_path, {"train.log": BANNER + steps(0, 100)})
    annotate(tmp_path, "cause", "", "train.log", 52)
    write_logs(tmp_path, {"train.log": steps(30, 120)})
    found = annotations_of(tmp_path).cause
    assert (found.line, found.gone) == (20, False)
    assert "step: 49," in found.quote


def test_an_unfinished_line_keeps_its_annotation_as_it_grows(tmp_path):
    write_logs(tmp_path, {"train.log": "loading"})
    annotate(tmp_path, "cause", "", "train.log", 1)
    append(tmp_path / "train.log", " the data\nand more\n")
    assert not annotations_of(tmp_path).cause.gone


@pytest.mark.parametrize(
    "change", [lambda log: log.unlink(), lambda log: log.write_text(BANNER + steps(0, 3))]
)
def test_one_whose_line_is_gone_is_kept_and_says_so(run, change):
    change(run / "workerlog.0")
    summary, comment = annotations_of(run).items
    assert (summary.text, comment.gone, comment.line_id, comment.text) == ("mine", True, None, "here")
    assert "step: 9," in comment.quote


def test_another_run_with_the_same_banner_shares_nothing(run, tmp_path):
    annotate(run, "bookmark", "", "workerlog.0", 1)
    assert places(write_run(tmp_path / "later", minute=5)) == []
    assert places(write_run(tmp_path / "same times", "another error")) == []


def test_a_log_that_is_only_the_banner_does_not_make_two_runs_one(tmp_path):
    def write(name, minute):
        return write_logs(tmp_path / name, {"workerlog.0": steps(0, 9, minute=minute), "workerlog.1": BANNER})

    annotate(write("a", 0), "bookmark", "", "workerlog.1", 1)
    assert places(write("b", 7)) == []


def test_runs_that_were_alike_when_one_was_annotated_are_told_apart_later(tmp_path):
    first = write_logs(tmp_path / "a", {"train.log": BANNER})
    annotate(first, "summary", "mine")
    append(first / "train.log", traceback("one"))
    assert places(write_logs(tmp_path / "b", {"train.log": BANNER + traceback("two")})) == []
    assert places(shutil.copytree(first, tmp_path / "copy")) == [("", False)]


def test_a_new_run_in_the_same_folder_is_not_overruled_by_the_old_ones_cause(run):
    annotate(run, "cause", rank=2)
    found = annotations_of(write_run(run, minute=5))
    assert (found.summary, found.cause) == (None, None)
    assert [each.gone for each in found.items] == [True] * 3


def test_another_run_chosen_from_the_same_folder_shares_nothing(run, tmp_path):
    other = load(write_run(tmp_path / "other", minute=5))
    beside = replace(other, listing=replace(other.listing, roots=load(run).listing.roots))
    assert not AnnotationStore().read(beside).items


def test_a_snapshot_from_a_cluster_has_them_if_this_machine_sees_the_logs(run):
    snapshot = replace(load(run), logs=())
    assert [(each.place, each.gone) for each in AnnotationStore().read(snapshot).items] == INTACT
    write_run(run, minute=5)
    assert not AnnotationStore().read(snapshot).items


def test_a_new_run_with_fewer_ranks_is_not_overruled_but_the_old_logs_keep_their_comments(run):
    annotate(run, "cause", rank=2)
    write_logs(run, {"workerlog.1": BANNER + steps(0, 40, minute=5)})
    assert annotations_of(run).cause is None
    assert places(run) == [("workerlog.0:12", False), ("", True), ("rank 2", True)]
