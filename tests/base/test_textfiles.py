import errno
import os
import sys

import pytest

from paddlelogview.base.errors import InputError
from paddlelogview.base.folders import config_folder
from paddlelogview.base.textfiles import read_text, write_atomically
from paddlelogview.config.knowledge import load_knowledge
from paddlelogview.config.settings import load_settings
from paddlelogview.notes.library import NoteLibrary
from support import write_logs

TEXT = 'title = "显存不足"\n\nid = "x"\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "a").write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert read_text(tmp_path / "a") == TEXT


@pytest.mark.parametrize(
    ("name", "message"), [("absent", "absent: "), (".", "regular"), ("blob", "not a text")]
)
def test_what_cannot_be_read_is_named(tmp_path, name, message):
    (tmp_path / "blob").write_bytes(b"\x01\x00\x00\x02")
    with pytest.raises(InputError, match=message):
        read_text(tmp_path / name)


def test_a_failed_write_leaves_the_old_content_and_no_litter(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "new" / "a"
    write_atomically(path, b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_atomically(path, b"new")
    assert [each.read_bytes() for each in path.parent.iterdir()] == [b"old"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_a_write_keeps_links_and_modes(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    write_atomically(tmp_path / "link", b"new")
    assert ((tmp_path / "real").read_bytes(), (tmp_path / "real").stat().st_mode & 0o777) == (b"new", 0o600)


@pytest.mark.parametrize("value", ["9" * 5000, "0x" + "f" * 5000, "[" * 5000], ids=["long", "hex", "deep"])
def test_a_monstrous_value_is_a_fault_of_its_file(tmp_path, value):
    line = f"version = {value}\n"
    write_logs(config_folder(), {"settings.toml": f'{line}theme = "dark"\n'})
    assert "not valid TOML" in load_settings().problems[0]

    write_logs(tmp_path, {"formats.toml": line, "note.md": f"+++\n{line}+++\n"})
    assert "not valid TOML" in load_knowledge([tmp_path / "formats.toml"]).problems[0]
    assert "not valid TOML" in NoteLibrary([tmp_path]).problems[0]
