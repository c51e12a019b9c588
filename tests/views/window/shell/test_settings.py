from pathlib import Path

import pytest

from paddlelogview import InputError
from paddlelogview.config.settings import (
    Settings,
    ensure_settings_file,
    load_settings,
    save_setting,
    settings_path,
)
from paddlelogview.config.window_state import load_window_state, window_state_path


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)


def test_no_file_and_a_new_file_both_give_the_defaults():
    assert load_settings() == Settings()
    assert not settings_path().exists()
    ensure_settings_file()
    assert load_settings() == Settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_reads_the_file_as_any_editor_saves_it(encoding):
    text = '  Version = 1\r\nTHEME = " Dark "  \r\nlanguage = zh_CN # 中文\r\nNotifications = False\r\n'
    write(settings_path(), (text + "note-folders = ['笔记', '~/team']\r\n").encode(encoding))
    folders = (settings_path().parent / "笔记", Path.home() / "team")
    assert load_settings() == Settings(theme="dark", language="zh", notifications=False, note_folders=folders)


def test_saving_keeps_comments_and_other_lines():
    write(settings_path(), '# mine\r\nTheme = "light"  # for the projector\r\nnote_folders = ["a"]\r\n')
    save_setting("theme", "dark")
    save_setting("notifications", False)
    assert settings_path().read_text().splitlines() == [
        "notifications = false",
        "# mine",
        'theme = "dark"  # for the projector',
        'note_folders = ["a"]',
    ]


def test_a_damaged_file_is_reported_and_loses_nothing():
    write(settings_path(), 'theme = "dark"\nlanguage = "zh\nnote_folders = [\n  "a",\n]\n???\n')
    settings = load_settings()
    assert (settings.theme, settings.note_folders) == ("dark", (settings_path().parent / "a",))
    assert "line 2" in settings.problems[0]
    save_setting("theme", "light")
    assert (
        settings_path().read_text() == 'theme = "light"\nlanguage = "zh\nnote_folders = [\n  "a",\n]\n???\n'
    )


def test_wrong_names_and_values_are_each_reported():
    write(settings_path(), 'theme = "pink"\ncolour = 1\nnote_folders = [3]\nlanguage = "en"\n')
    settings = load_settings()
    assert (settings.theme, settings.language) == ("system", "en")
    assert [problem.split(": ")[-1] for problem in settings.problems] == [
        "theme takes system, light, dark",
        "there is no setting called colour",
        "note_folders takes ['...', '...']",
    ]


def test_newer_files_are_refused_and_never_overwritten():
    write(settings_path(), 'version = 2\ntheme = "dark"\n')
    assert "newer" in load_settings().problems[0]
    with pytest.raises(InputError, match="newer"):
        save_setting("theme", "light")
    assert settings_path().read_text() == 'version = 2\ntheme = "dark"\n'

    write(window_state_path(), '{"version": 2}')
    window_state = load_window_state()
    window_state.save()
    assert "newer" in window_state.problem
    assert window_state_path().read_text() == '{"version": 2}'


def test_habits_that_a_newer_version_wrote_meanwhile_are_not_overwritten():
    window_state = load_window_state()
    write(window_state_path(), '{"version": 2}')
    window_state.save()
    assert window_state_path().read_text() == '{"version": 2}'


@pytest.mark.parametrize("data", [b"", b"[]", b"\xff\x00", b'{"version": 1, "layout": 3, "recent": []}'])
def test_damaged_habits_are_reported_and_start_afresh(data):
    write(window_state_path(), data)
    window_state = load_window_state()
    assert "damaged" in window_state.problem
    window_state.visit(("/a",))
    window_state.visit(("/b",))
    window_state.visit(("/a",))
    window_state.save()
    assert [run.paths for run in load_window_state().recent] == [("/a",), ("/b",)]
