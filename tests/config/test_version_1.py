"""What the first release stored still opens whole. The files in `stored-v1` are frozen."""

import shutil

import pytest

import paddlelogview
from paddlelogview.annotations.store import AnnotationStore
from paddlelogview.base.folders import config_folder, data_folder
from paddlelogview.config.migration import repair_toml
from paddlelogview.config.options import Options
from paddlelogview.config.settings import Settings, load_settings, settings_path
from paddlelogview.config.window_state import load_window_state
from support import ROOT, load, write_logs

STORED = ROOT / "tests" / "data" / "stored-v1"


@pytest.fixture
def stored():
    shutil.copytree(STORED / "config", config_folder())
    shutil.copytree(STORED / "data", data_folder())


def test_settings(stored):
    assert load_settings() == Settings(language="zh", theme="dark", notifications=False)


def test_window_state(stored):
    state = load_window_state()
    assert (state.problem, state.layout["hidden"]) == (None, ["plots"])
    assert state.position_in(("/runs/ernie/logs",))["log"]["line"] == 10


def test_annotations(stored):
    found = AnnotationStore().read(load(STORED / "logs"))
    assert not found.problems
    assert {(each.kind, each.place, each.text, each.gone) for each in found.items} == {
        ("summary", "", "A bad batch reached rank 2.", False),
        ("cause", "log/workerlog.2:45", "The real one", False),
        ("comment", "rank 1", "Slow all night", False),
        ("bookmark", "rank 3", "", False),
        ("bookmark", "log/workerlog.2:3", "", False),
        ("comment", "log/workerlog.2:40-45", "Look here: 形状不对\nsecond line", False),
    }


def test_notes(stored):
    verdict = paddlelogview.diagnose(STORED / "logs")
    assert (verdict.notes[0].id, verdict.warnings) == ("team-bad-batch", ())


def test_formats(stored, tmp_path):
    log = "<w0> starting\n<w3> starting\n<w3> ACME-17 volume detached\n"
    verdict = paddlelogview.diagnose(write_logs(tmp_path, {"job.log": log}))
    assert (verdict.first_failure.rank, verdict.trouble, verdict.warnings) == (3, "environment", ())


def test_settings_that_need_repair_are_migrated_once_and_the_original_is_kept():
    written = (STORED / "repaired" / "settings.toml").read_bytes()
    write_logs(config_folder(), {"settings.toml": written})
    folders = (config_folder() / "team",)
    for _ in range(2):
        assert load_settings() == Settings(
            language="zh", theme="dark", notifications=False, note_folders=folders
        )
    assert 'Theme = "Dark"  # at night' in settings_path().read_text()
    assert [path.read_bytes() for path in config_folder().glob("*.original*")] == [written]


@pytest.mark.parametrize("is_ours", [True, False], ids=["in the config folder", "among the logs"])
def test_formats_that_need_repair_are_rewritten_only_in_the_config_folder(tmp_path, is_ours):
    written = (STORED / "repaired" / "formats.toml").read_bytes()
    path = write_logs(config_folder() / "formats" if is_ours else tmp_path, {"a.toml": written}) / "a.toml"
    write_logs(tmp_path, {"job.log": "starting\nACME-42 over quota\n"})
    verdict = load(tmp_path, options=Options(format_files=() if is_ours else (path,))).verdict
    assert (verdict.outcome, verdict.warnings) == ("failed", ())
    assert (path.read_bytes() != written) == is_ours
    assert [each.read_bytes() for each in path.parent.glob("*.original*")] == [written] * is_ours


@pytest.mark.parametrize("switch", ["true", "True"], ids=["valid", "repaired"])
def test_a_pattern_of_many_lines_means_what_it_says(tmp_path, switch):
    formats = f"[[signature]]\nid = 'a'\nalone = {switch}\npattern = '''\nretry=False'''\n"
    write_logs(config_folder(), {"formats/a.toml": formats})
    verdict = paddlelogview.diagnose(write_logs(tmp_path, {"job.log": "starting\nretry=False\n"}))
    assert (verdict.outcome, verdict.warnings) == ("failed", ())


def test_the_repair_leaves_strings_and_comments_alone():
    kept = 'a = """\n```\nx=True\n"""\nb = "\u00a0\\" = c"\nc = \'\u3000\' # d = True\n'
    assert repair_toml(kept + "e\u00a0=\u3000FALSE\n") == kept + "e = false\n"
