import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from note_samples import note
from paddlelogview.base.folders import config_folder
from paddlelogview.notes import library
from paddlelogview.notes.library import NoteLibrary, own_folder, shipped_notes
from paddlelogview.notes.reading import NoteError, parse_note
from paddlelogview.notes.rendering import render_markdown
from support import write_logs


def test_notes_come_from_the_flag_the_environment_the_setting_and_the_config_folder(tmp_path, monkeypatch):
    for folder in (*(tmp_path / name for name in ("flag", "first", "second", "setting")), own_folder()):
        write_logs(folder, {f"deep/{folder.name}.md": note(), "ctrl-c.md": note(body=folder.name)})
    monkeypatch.setenv("PADDLELOGVIEW_NOTES", f"{tmp_path / 'first'}{os.pathsep} {tmp_path / 'second'}")
    write_logs(config_folder(), {"settings.toml": f"note_folders = ['{tmp_path / 'setting'}']"})
    found = NoteLibrary([tmp_path / "flag"])
    assert found.problems == ()
    assert {"flag", "first", "second", "setting", "notes"} < set(found.notes)
    assert found.notes["ctrl-c"].body() == "flag"


def test_a_change_is_noticed_once(tmp_path):
    found = NoteLibrary([tmp_path])
    assert not found.reload_if_changed()
    write_logs(tmp_path, {"mine.md": note()})
    assert found.reload_if_changed() and not found.reload_if_changed()
    assert "Stale file handle" in [marker.text for marker in found.markers]
    write_logs(tmp_path, {"mine.md": note(role="victim")})
    assert found.reload_if_changed() and found.notes["mine"].role == "victim"
    (tmp_path / "mine.md").unlink()
    assert found.reload_if_changed() and found.markers == NoteLibrary().markers


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("# Just Markdown", 1, "starts with a line of +++"),
        ("\n+++\nversion = 1\n", 2, "no closing"),
        (note().replace("version = 1", "version = 2\nfuture = true"), 2, "newer paddlelogview"),
        (note().replace("version = 1", ""), 1, "version = 1"),
        (note(role="culprit"), 4, "cause, victim, harmless"),
        (note('message = "open'), 7, "not valid TOML"),
        (note('mesage = "Stale"'), 7, "unknown field `mesage`"),
        (note('message = "Stale"\n[[match]]\nmessage = 3'), 9, "Expected `array`"),
        (note('message = "…a"'), 7, "too short"),
        (note('frames = ["…"]'), 7, "names no frame"),
        (note('signal = "SIGSEGV"'), 6, "needs `message`"),
        (note('message = "Stale"\nversions = { paddle = 2.10 }'), 8, "Expected `str`"),
        (note('message = "Stale"\nversions = { paddle = "new" }'), 8, "Invalid specifier"),
        (note('message = "Stale"\nat_end = "yes"'), 8, "Expected `bool`"),
        (note(top='sources = ["file:///etc/hosts"]'), 5, "not an http"),
    ],
)
def test_a_broken_note_is_reported_by_line_and_the_others_load(tmp_path, text, line, words):
    write_logs(tmp_path, {"bad.md": text, "good.md": note(), "README.md": "Ours", ".git/x.md": ""})
    found = NoteLibrary([tmp_path])
    [problem] = found.problems
    assert problem.startswith(f"{tmp_path / 'bad.md'}:{line}: ") and words in problem
    assert len(found.notes) == len(shipped_notes()) + 1


def test_a_missing_or_huge_folder_and_a_binary_file_are_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(library, "ENTRY_LIMIT", 2)
    write_logs(tmp_path, {"huge/a": "", "huge/b": "", "huge/c": "", "odd/x.md": b"\0\1\2\0\0\0\7"})
    problems = NoteLibrary([tmp_path / name for name in ("absent", "huge", "odd")]).problems
    assert [name in problem for name, problem in zip(("absent", "huge", "x.md"), problems, strict=True)] == [
        True
    ] * 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_note_reads_the_same_however_it_was_saved(tmp_path, encoding):
    clean = note('message = "磁盘已满"\nsignal = "SIGBUS"', body="Full.\n<!-- zh -->\n磁盘空间不足，请清理。")
    typed = clean.replace("role", "Role").replace('"cause"', '" Cause "').replace("match", "MATCH")
    typed = (
        typed.replace("SIGBUS", "bus").replace("+++", " +++ ").replace("zh", "ZH").replace(" = ", "\u00a0= ")
    )
    write_logs(tmp_path, {"Mine.MD": f"\n{typed}".replace("\n", "\r\n").encode(encoding)})
    mine = NoteLibrary([tmp_path]).notes["mine"]
    assert mine == parse_note(clean, tmp_path / "Mine.MD")
    assert (mine.body("en"), mine.body("zh")) == ("Full.", "磁盘空间不足，请清理。")


@pytest.mark.parametrize("is_ours", [True, False], ids=["in the config folder", "in a team's checkout"])
def test_a_note_that_needs_repair_opens_whole_and_is_rewritten_only_in_our_folder(tmp_path, is_ours):
    written = note(body="Remount\u3000it.").replace(" = ", "\u00a0=\u3000")
    folder = write_logs(own_folder() if is_ours else tmp_path, {"mine.md": written})
    for _ in range(2):
        found = NoteLibrary([folder])
        assert found.notes["mine"] == parse_note(note(body="Remount it."), folder / "mine.md")
    assert ((folder / "mine.md").read_text("utf-8") != written) == is_ours
    assert [each.read_text("utf-8") for each in folder.glob("*.original*")] == [written] * is_ours


def test_valid_toml_means_what_it_says(tmp_path):
    text = note('message = "retry\u3000= False"').replace(
        "+++\nR", "[examples]\nmatches = '''\na=True'''\n+++\nR"
    )
    mine = parse_note(text, tmp_path / "mine.md")
    assert (mine.rules[0].message, mine.matches) == (("retry\u3000= False",), ("a=True",))


@given(st.data())
def test_any_damage_gives_a_note_or_a_message(tmp_path, data):
    text = data.draw(st.sampled_from(shipped_notes())).path.read_text("utf-8")
    at = data.draw(st.integers(0, text.index("[examples]")))
    damaged = (
        text[:at]
        + data.draw(st.text("[]{}'\"=.\n^$|…a1 ", max_size=4))
        + text[at + data.draw(st.integers(0, 9)) :]
    )
    try:
        assert parse_note(damaged, tmp_path / "x.md").rules
    except NoteError as error:
        assert 1 <= error.line <= damaged.count("\n") + 1


def test_markdown_carries_no_html_images_or_other_links():
    html = render_markdown(
        "## Do\n<script>x</script> ![i](https://example.com/i.png) [a](javascript:alert(1)) [b](file:///x)"
        " [c](note:0) <mailto:a@example.com> [d](https://example.com/d) `a<b>`"
    )
    assert "<h4>Do</h4>" in html and "<code>a&lt;b&gt;</code>" in html
    assert "<script" not in html and "<img" not in html
    assert html.count("href=") == html.count('href="https://example.com/') == 2
