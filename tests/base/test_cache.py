"""The cache of compiled knowledge only ever changes how long a start takes."""

import json
import os

import pytest

from support import RECORDED, run_command

LOGS = RECORDED / "paddle-segv" / "logs"


def headline(cache, *flags):
    done = run_command(
        "diagnose", LOGS, "--json", *flags, env=os.environ | {"PADDLELOGVIEW_CACHE": str(cache)}
    )
    assert (done.returncode, done.stderr) == (1, b"")
    return json.loads(done.stdout)["headline"]


def test_a_second_start_finds_all_that_it_needs(tmp_path):
    first = headline(tmp_path)
    (stored,) = tmp_path.iterdir()
    written = stored.stat().st_mtime_ns
    assert (headline(tmp_path), stored.stat().st_mtime_ns) == (first, written)


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data.replace(b"e", b"f")]
)
def test_a_damaged_cache_is_made_again(tmp_path, damage):
    first = headline(tmp_path)
    (stored,) = tmp_path.iterdir()
    stored.write_bytes(damaged := damage(stored.read_bytes()))
    assert headline(tmp_path) == first
    assert stored.read_bytes() != damaged


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    assert headline(tmp_path / "file" / "cache").startswith("Rank 2 failed first")


def test_changed_knowledge_is_compiled_anew(tmp_path):
    for word in ("one", "two"):
        (tmp_path / "own.toml").write_text(
            f"[[format]]\nname = 'a'\nwrapper = true\npattern = '{word}(?P<rank>0) '\n"
        )
        (tmp_path / "a.log").write_text(f"{word}7 up\n")
        flags = ("--formats", tmp_path / "own.toml", "--rank", "7", "--count")
        done = run_command(
            "cat", tmp_path / "a.log", *flags, env=os.environ | {"PADDLELOGVIEW_CACHE": str(tmp_path / "c")}
        )
        assert done.stdout.split() == [b"1"]
