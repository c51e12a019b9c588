import json

from note_samples import note, traceback
from support import run_command, write_logs


def test_list_searches_and_names_a_broken_note(tmp_path):
    write_logs(tmp_path, {"mine.md": note(), "bad.md": note(role="?")})
    done = run_command("notes", "list", "--notes", tmp_path, "REMOUNT", text=True)
    assert (done.returncode, done.stdout.split()[:2]) == (0, ["mine", "cause"])
    assert done.stdout.count("\n") == 1 and "bad.md:4:" in done.stderr


def test_show_prints_a_note_or_suggests_one():
    shown = run_command("notes", "show", "DALI-import-segv", "--language", "zh", encoding="utf-8").stdout
    assert "导入" in shown and "frames: PyInit_backend_impl" in shown and "https://github.com/" in shown
    done = run_command("notes", "show", "dali", text=True)
    assert done.returncode == 2 and "did you mean dali-import-segv?" in done.stderr


def test_check_runs_the_examples(tmp_path):
    rule = 'message = "Stale file"\n[examples]\nmatches = ["Stale file handle"]\nrejects = ["{}"]'
    write_logs(
        tmp_path, {"good/a.md": note(rule.format("Fresh")), "bad/b.md": note(rule.format("Stale file"))}
    )
    assert run_command("notes", "check", tmp_path / "good", text=True).stdout == "1 note checked, 0 faults\n"
    done = run_command("notes", "check", tmp_path, tmp_path / "absent", text=True)
    assert done.returncode == 2 and "absent" in done.stdout
    assert "b.md:10: example 1 of `rejects` matches" in done.stdout


def test_diagnose_uses_the_notes_that_a_flag_names(tmp_path):
    write_logs(tmp_path, {"logs/workerlog.0": traceback(), "notes/mine.md": note(), "notes/bad.md": "?"})
    done = run_command("diagnose", tmp_path / "logs", "--notes", tmp_path / "notes", "--json")
    verdict = json.loads(done.stdout)
    assert [(each["id"], each["title"]) for each in verdict["notes"][:1]] == [("mine", "Stale mount")]
    assert any("bad.md:1:" in warning for warning in verdict["warnings"])


def test_a_note_cannot_send_commands_to_the_terminal(tmp_path):
    write_logs(tmp_path, {"mine.md": note(body="a\x1b[2Jb \x9d0;title\x9c \u202ec")})
    shown = run_command("notes", "show", "mine", "--notes", tmp_path, encoding="utf-8").stdout
    assert r"ab \x9d0;title\x9c \u202ec" in shown
