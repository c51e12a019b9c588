"""A log as people really save or paste it gives the verdict of the clean one."""

import functools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import paddlelogview
from damage import PASTED, SAVED
from paddlelogview.parsers.dumps.flight_recorder import is_dump
from support import RECORDED, corpus_cases, needs_shared, write_logs

OWN_CASES = sorted(RECORDED.iterdir())


@functools.cache
def files_of(case):
    logs = case / "logs"
    return {path.relative_to(logs): path.read_bytes() for path in logs.rglob("*") if path.is_file()}


@functools.cache
def clean_verdict(case):
    return paddlelogview.diagnose(case / "logs")


def damaged_verdict(case, folder, *changes):
    files = files_of(case)
    for change in changes:
        files = {name: data if is_dump(data) else change(data) for name, data in files.items()}
    return paddlelogview.diagnose(write_logs(folder, files))


def gist(verdict):
    return verdict.outcome, verdict.first_failure and verdict.first_failure.rank


def test_runs_of_nuls_keep_the_verdict(tmp_path):
    for case in OWN_CASES:
        assert gist(damaged_verdict(case, tmp_path / case.name, SAVED["nul-runs"])) == gist(
            clean_verdict(case)
        )


@settings(max_examples=25)
@given(st.sampled_from(OWN_CASES), st.sampled_from(sorted(SAVED)))
def test_the_way_a_run_was_saved_keeps_its_verdict(tmp_path_factory, case, way):
    assert gist(damaged_verdict(case, tmp_path_factory.mktemp("logs"), SAVED[way])) == gist(
        clean_verdict(case)
    )


@settings(max_examples=25)
@given(
    st.sampled_from([case for case in OWN_CASES if len(files_of(case)) == 1]),
    st.sampled_from(sorted(PASTED)),
    st.sampled_from(["crlf", "bom", "utf-16-crlf", "gb18030"]),
)
def test_pasting_keeps_the_verdict(tmp_path_factory, case, paste, way):
    verdict = damaged_verdict(case, tmp_path_factory.mktemp("logs"), PASTED[paste], SAVED[way])
    assert gist(verdict) == gist(clean_verdict(case))


@needs_shared
@pytest.mark.parametrize("way", ["crlf", "utf-16", "gb18030", "colour"])
def test_every_corpus_case_keeps_its_verdict(tmp_path, way):
    changed = [
        case.name
        for case in corpus_cases()
        if gist(damaged_verdict(case, tmp_path / case.name, SAVED[way])) != gist(clean_verdict(case))
    ]
    assert changed == []


@needs_shared
def test_every_single_file_keeps_its_verdict_without_line_breaks(tmp_path):
    """But for Ray's, whose driver tags no line: without the breaks, its lines run into a worker's."""
    singles = (case for case in corpus_cases() if len(files_of(case)) == 1)
    cases = [case for case in singles if not any(b"ray.train" in text for text in files_of(case).values())]
    changed = [
        case.name
        for case in cases
        if gist(damaged_verdict(case, tmp_path / case.name, PASTED["flat"])) != gist(clean_verdict(case))
    ]
    assert changed == []
