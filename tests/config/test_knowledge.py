"""The examples of what we ship, and the user's own files."""

import tomllib

import pytest

from paddlelogview.base.folders import config_folder
from paddlelogview.config.knowledge import load_knowledge
from paddlelogview.parsers.events.patterns import build_signature, build_statement
from paddlelogview.parsers.stacks.folding import build_frame_class
from paddlelogview.parsers.stacks.frames import build_frame_format
from paddlelogview.parsers.stacks.model import Frame
from paddlelogview.resources import RESOURCES
from support import write_logs
from verdict_logs import answer, block, judge

READER = load_knowledge().reader
OWN = block(r"""
    version = 1

    [[format]]
    name = "acme"
    wrapper = true
    pattern = '<w(?P<rank>\d+)> '

    [[signature]]
    id = "acme-storage"
    text = "ACME-17"
    role = "cause"
    trouble = "environment"

    [[signature]]
    id = "acme-peer"
    pattern = 'peer \d+ is gone'
    role = "victim"
    alone = true
""")
LOG = {"out.log": "<w0> peer 1 is gone\n<w1> ACME-17 volume detached\n"}


def tables(file, name):
    found = tomllib.loads((RESOURCES / file).read_text("utf-8"))[name]
    return [pytest.param(table, id=table.get("id") or table.get("name") or table["style"]) for table in found]


@pytest.mark.parametrize("table", tables("causes.toml", "signature"))
def test_signatures(table):
    signature = build_signature(table)
    assert {READER.patterns.classify(text)[0].id for text in table["examples"]} == {signature.id}
    assert [text for text in table["rejects"] if signature.search(text) is not None] == []


@pytest.mark.parametrize("table", tables("statements.toml", "statement"))
def test_statements(table):
    statement = build_statement(table)
    for example in table["examples"]:
        assert example.items() <= {**statement.search(example["line"]), "line": example["line"]}.items()
    assert [text for text in table.get("rejects", []) if statement.search(text) is not None] == []


@pytest.mark.parametrize("table", tables("stacks.toml", "frame"))
def test_frame_formats(table):
    style = build_frame_format(table)
    for example in table["examples"]:
        frame = style.read(example["line"], 1)
        assert (frame.symbol, frame.location) == (example["symbol"], example["location"])
        assert READER.frames.is_frame(example["line"])
    assert [text for text in table["rejects"] if style.read(text, 1)] == []


@pytest.mark.parametrize("table", tables("noise.toml", "noise") + tables("noise.toml", "collective"))
def test_frame_classes(table):
    def holds(text):
        location, _, symbol = text.rpartition(" ")
        return build_frame_class(table).holds(Frame(symbol, location), "python" if location else "native")

    assert all(map(holds, table["examples"]))
    assert not any(map(holds, table["rejects"]))


@pytest.mark.parametrize(
    "saved",
    [
        OWN.encode(),
        ("```toml\n" + OWN.replace(" = ", "\u00a0= ") + "```\n").encode(),
        OWN.replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff" + OWN.replace("\n", " \u00a0\n")).encode(),
        OWN.replace("[[signature]]", "[[Signature]]", 1)
        .replace('role = "victim"', 'Role = " Victim "')
        .replace("true", "TRUE")
        .encode(),
    ],
)
def test_a_users_file_in_the_config_folder(tmp_path, saved):
    write_logs(config_folder(), {"formats/Acme.TOML": saved})
    found = judge(tmp_path, LOG)
    assert (answer(found), found.verdict.trouble, found.verdict.warnings) == (
        ("failed", 1),
        "environment",
        (),
    )
    assert [each.role for each in found.verdict.ranks] == ["victim", "cause"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("version = 2\n", "version 2"),
        ("[[format]\n", "not valid TOML"),
        ("[[formats]]\nname = 'a'\n", "none of"),
        ("[[signature]]\nid = 'a'\npattern = '('\n", "missing \\)"),
        ("[[signature]]\nid = 'a'\npattern = 'a{0,99999999999999999999}'\n", "too large"),
        pytest.param(f"[[signature]]\nid = 'a'\npattern = 'a{{{'9' * 5000}}}'\n", "digits", id="endless"),
        ("[[signature]]\nid = 'a'\npattern = 'x*'\n", "every line"),
        ("[[signature]]\nid = 'a'\ntext = 'x'\nrole = 'culprit'\n", "use one of"),
        ("[[signature]]\nid = 'a'\ntxet = 'x'\n", "txet"),
        ("[[signature]]\nid = 'a'\ntext = 'x'\nexamples = ['y']\n", "examples"),
        ("[[noise]]\nname = 'a'\nnative = '['\n", "unterminated"),
    ],
)
def test_a_broken_file_is_reported_and_the_rest_still_counts(tmp_path, text, problem):
    write_logs(tmp_path, {"bad.toml": text, "good.toml": OWN})
    found = judge(tmp_path / "logs", LOG, format_files=(tmp_path / "bad.toml", tmp_path / "good.toml"))
    (warning,) = found.verdict.warnings
    assert "bad.toml" in warning and problem.replace("\\", "") in warning
    assert answer(found) == ("failed", 1)
