import os
import sys
from pathlib import Path

import pytest

from paddlelogview.base.errors import InputError
from paddlelogview.base.verdict import SourceFrame
from paddlelogview.config.settings import Settings
from paddlelogview.viewmodel.editor import editor_command
from support import write_logs

OWN = f'"{sys.executable}" +{{line}} {{path}}'


def arguments(path, editor=OWN, roots=(), **path_map):
    settings = Settings(editor=editor, path_map={f"/{key}": str(value) for key, value in path_map.items()})
    return editor_command(SourceFrame(path=str(path), line=85), settings, roots)[1:]


def install(folder, monkeypatch, name):
    program = write_logs(folder, {name: ""}) / name
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))


@pytest.mark.parametrize(
    ("editor", "program", "expected"),
    [
        ("", "code", ["--goto", "{}:85"]),
        ("VS Code", "code", ["--goto", "{}:85"]),
        ("", "pycharm", ["--line", "85", "{}"]),
        ("kate -b", "kate", ["-b", "{}"]),
    ],
)
def test_each_editor_gets_the_file_and_line_in_its_own_way(tmp_path, monkeypatch, editor, program, expected):
    install(tmp_path, monkeypatch, program + ".exe" * (os.name == "nt"))
    assert arguments(__file__, editor) == [word.format(__file__) for word in expected]


def test_the_longest_mapped_folder_wins_and_only_whole_names_match(tmp_path):
    write_logs(tmp_path, {"all/me/a.py": "", "mine/a.py": "", "all/meg/a.py": ""})
    folders = {"cluster": tmp_path / "all", "cluster/me/": tmp_path / "mine"}
    assert arguments("/cluster/me/a.py", **folders) == ["+85", str(tmp_path / "mine" / "a.py")]
    assert arguments("/cluster/meg/a.py", **folders)[1] == str(tmp_path / "all" / "meg" / "a.py")


@pytest.mark.parametrize("name", ["tools/train.py", "--help", "a b; echo $(id) {line}.py"])
def test_a_relative_path_is_found_above_the_logs_and_stays_one_absolute_argument(tmp_path, name):
    write_logs(tmp_path, {name: ""})
    assert arguments(name, roots=[str(tmp_path / "out" / "log")]) == ["+85", str(tmp_path / name)]


@pytest.mark.parametrize(
    ("path", "editor", "complaint"),
    [
        ("/cluster/absent.py", OWN, "path_map"),
        ("bad\0name", OWN, "path_map"),
        (Path(__file__).parent, OWN, "path_map"),
        (__file__, "no-such-editor", "no-such-editor was not found"),
        (__file__, '"vim', "never closed"),
        (__file__, 'sh -c "vim {path}"', "quoted command"),
    ],
)
def test_what_cannot_be_opened_says_why(path, editor, complaint):
    with pytest.raises(InputError, match=complaint):
        arguments(path, editor)


def test_a_batch_file_is_given_nothing_that_its_shell_would_run(tmp_path, monkeypatch):
    install(tmp_path, monkeypatch, "code.cmd")
    with pytest.raises(InputError, match="safely"):
        arguments(write_logs(tmp_path, {"a&calc.py": ""}) / "a&calc.py", "code.cmd")
