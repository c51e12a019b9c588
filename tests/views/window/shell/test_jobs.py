import shutil

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from job_logs import ECC, SWEEP, crash, failed, finished, steps, write_old_jobs
from job_logs import start as first_lines
from paddlelogview.runs.jobs import board
from paddlelogview.views.window.jobs.comparison import JobComparisonDialog
from paddlelogview.views.window.jobs.page import JobsPage
from support import append, write_logs


@pytest.fixture
def sweep(tmp_path):
    return write_old_jobs(tmp_path / "sweep", SWEEP)


def table_of(driver, count):
    def is_read():
        jobs = driver.window.jobs
        return jobs and jobs.table.share_read is None and len(jobs.table.all_rows) == count

    driver.until(lambda: is_read() and isinstance(driver.window.page, JobsPage))
    return driver.window.page


def column(page, title):
    model = page.view.model()
    titles = [model.headerData(place, Qt.Orientation.Horizontal) for place in range(model.columnCount())]
    return [model.index(row, titles.index(title)).data() for row in range(model.rowCount())]


def select(driver, *names):
    page = driver.window.page
    for place, name in enumerate(names):
        box = page.view.visualRect(page.view.model().index(column(page, "Job").index(name), 0))
        modifier = Qt.KeyboardModifier.ControlModifier if place else Qt.KeyboardModifier.NoModifier
        driver.click(page.view.viewport(), box.center(), modifier)


def test_the_table_sorts_filters_and_narrows_to_a_group(start, sweep, qtmodeltester):
    driver = start(sweep, wait=False)
    page = table_of(driver, 6)
    qtmodeltester.check(page.view.model())
    assert page.summary.text() == "6 jobs: 4 failed, 2 finished"
    assert column(page, "State") == ["failed"] * 4 + ["finished"] * 2
    assert all(len(row.curve) >= 20 for row in driver.window.jobs.table.rows)
    select(driver, "small")
    driver.click(page.view.header().viewport(), QPoint(20, 8))
    assert column(page, "Job") == sorted(SWEEP)
    assert [row.name for row in page.view.selected_rows()] == ["small"]
    driver.press("Ctrl+F")
    QTest.keyClicks(page.filter_box, "MEMORY failed")
    assert column(page, "Job") == ["huge", "large"]
    page.filter_box.clear()
    assert page.finding_buttons[0].text() == "gpu06 is blamed in 2 of the 2 jobs that used it"
    driver.click(page.finding_buttons[0])
    assert (column(page, "Job"), column(page, "Next")) == (["early", "late"], ["drain"] * 2)


@pytest.mark.parametrize("packed", [False, True], ids=["folder", "archive"])
def test_enter_opens_a_job_and_back_returns_to_it(start, sweep, packed):
    driver = start(shutil.make_archive(sweep, "zip", sweep) if packed else sweep, wait=False)
    table_of(driver, 6)
    table = driver.window.jobs.table
    select(driver, "late")
    driver.press("Return")
    driver.wait_until_read()
    assert driver.view.snapshot.verdict.first_failure.host == "gpu06"
    assert [log.name for log in driver.view.snapshot.logs] == ["console.log"]
    driver.press("Alt+Up")
    assert driver.window.jobs.table is table
    assert [row.name for row in driver.window.page.view.selected_rows()] == ["late"]
    driver.press("Ctrl+W")
    assert driver.window.jobs is None


def test_new_jobs_appear_and_only_new_failures_notify(start, sweep, monkeypatch):
    monkeypatch.setattr(board, "_LONGEST_PAUSE_SECONDS", 0.1)
    write_logs(sweep, {"alive/console.log": first_lines() + steps(1, 5)})
    driver, told = start(sweep, wait=False), []
    driver.window.notifier.notified.connect(lambda name, _: told.append(name))
    table_of(driver, 7)
    append(sweep / "alive" / "console.log", crash(ECC))
    driver.until(lambda: told)
    select(driver, "small")
    driver.press("Return")
    write_logs(sweep, {"newcomer/console.log": failed(ECC)})
    driver.until(lambda: len(told) == 2)
    assert told == ["alive", "newcomer"]


def test_a_job_that_starts_beside_the_open_one_is_offered(start, tmp_path):
    driver = start(write_old_jobs(tmp_path / "sweep", {"exp1": finished()}))
    assert not driver.view.header.back_button.isVisible()
    write_old_jobs(tmp_path / "sweep", {"exp2": failed(ECC)})
    driver.until(driver.view.header.back_button.isVisible)
    driver.click(driver.view.header.back_button)
    assert column(table_of(driver, 2), "Job") == ["exp2", "exp1"]


def test_unclear_jobs_can_be_joined_and_split_again(start, tmp_path):
    driver = start(write_old_jobs(tmp_path / "sweep", {"left": "hello\n", "right": "hello\n"}), wait=False)
    page = table_of(driver, 2)
    select(driver, "left")
    assert "It may be one job with right" in page.detail.text()
    select(driver, "left", "right")
    driver.pick("Edit", "Join into one job")
    assert column(table_of(driver, 1), "Job") == ["left + right"]
    select(driver, "left + right")
    driver.pick("Edit", "Split into several jobs")
    assert sorted(column(table_of(driver, 2), "Job")) == ["left", "right"]


def test_compare_plots_each_job_and_names_the_setting_that_parts_them(start, tmp_path):
    jobs = {
        "a": finished(batch_size=16, seed=1, api_key="madeup-3j8vv6cf-5nx6nrpv"),
        "b": finished(batch_size=32, seed=2, api_key="madeup-3j8vv6cf-5nx6nrpv"),
        "c": failed(ECC, batch_size=64, seed=1, api_key="madeup-3j8vv6cf-5nx6nrpv"),
        "d": failed(ECC, batch_size=128, seed=2, api_key="madeup-p5tukq3d-ehj5ey9u"),
    }
    driver = start(write_old_jobs(tmp_path / "sweep", jobs), wait=False)
    table_of(driver, 4)
    select(driver, *jobs)
    driver.press("C")
    dialog = driver.dialog(JobComparisonDialog)
    driver.until(lambda: dialog.comparison.curves)
    assert dialog.sentence.text() == "The failed jobs differ from the healthy in: batch_size"
    assert {name: len(curve.x) for name, curve in dialog.comparison.curves.items()} == {
        "a": 100,
        "b": 100,
        "c": 20,
        "d": 20,
    }
    assert [each.name for each in dialog.comparison.differences] == ["batch_size", "seed", "api_key"]
    assert "madeup" not in str(dialog.comparison.differences)
    dialog.close()
