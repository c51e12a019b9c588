import subprocess
import sys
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
        "# mine",
        'Theme = "dark"  # for the projector',
        'note_folders = ["a"]',
        "notifications = false",
    ]


def test_saving_leaves_values_of_many_lines_whole():
    folders = '''note_folders = [\n  """a\ntheme = b""",\n]\n'''
    write(settings_path(), f'theme = """\nlight"""\n{folders}')
    save_setting("theme", "dark")
    assert settings_path().read_text() == f'theme = "dark"\n{folders}'
    assert load_settings() == Settings(theme="dark", note_folders=(settings_path().parent / "a\ntheme = b",))


def test_a_damaged_file_is_reported_with_its_line_and_never_changed():
    write(settings_path(), text := 'theme = dark\nlanguage = "zh\n')
    (problem,) = load_settings().problems
    assert str(settings_path()) in problem and "line 2" in problem
    with pytest.raises(InputError, match="line 2"):
        save_setting("theme", "light")
    assert [path.read_text() for path in settings_path().parent.iterdir()] == [text]


def test_wrong_names_and_values_are_each_reported():
    write(settings_path(), 'theme = "pink"\ncolour = 1\nnote_folders = [3]\nlanguage = "en"\n')
    settings = load_settings()
    assert (settings.theme, settings.language) == ("system", "en")
    theme, colour, folders = settings.problems
    assert "theme" in theme and "pink" in theme
    assert "no setting called colour" in colour
    assert "note_folders" in folders and "`str`" in folders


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


def test_a_window_state_that_a_newer_version_wrote_meanwhile_is_not_overwritten():
    window_state = load_window_state()
    write(window_state_path(), '{"version": 2}')
    window_state.save()
    assert window_state_path().read_text() == '{"version": 2}'


@pytest.mark.parametrize("data", [b"", b"[]", b"\xff\x00", b'{"version": 1, "layout": 3, "recent": []}'])
def test_a_damaged_window_state_is_reported_and_starts_afresh(data):
    write(window_state_path(), data)
    window_state = load_window_state()
    assert "damaged" in window_state.problem
    window_state.visit(("/a",))
    window_state.visit(("/b",))
    window_state.visit(("/a",))
    window_state.save()
    assert [run.paths for run in load_window_state().recent] == [("/a",), ("/b",)]


def test_a_recent_run_may_have_a_name_that_is_no_unicode():
    window_state = load_window_state()
    window_state.visit(("/logs/\udcff",))
    window_state.save()
    assert load_window_state().recent[0].paths == ("/logs/\udcff",)


def test_a_process_that_dies_while_saving_leaves_the_settings_as_they_were():
    save_setting("theme", "dark")
    writer = (
        "import os; from paddlelogview.config.settings import save_setting\n"
        "os.fsync = lambda descriptor: (os.ftruncate(descriptor, 5), os._exit(9))\n"
        "save_setting('theme', 'light')"
    )
    assert subprocess.run([sys.executable, "-c", writer], check=False).returncode == 9
    assert load_settings().theme == "dark"
    save_setting("theme", "light")
    assert load_settings().theme == "light"
