"""The examples of what we ship, and the user's own files."""

import tomllib

import pytest

from paddlelogview.base.folders import config_folder
from paddlelogview.config.entries import build_entry, build_frame_format, tables_of
from paddlelogview.config.knowledge import load_knowledge
from paddlelogview.parsers.stacks.model import Frame
from paddlelogview.resources import RESOURCES
from support import write_logs
from verdict_logs import answer, block, judge

KNOWLEDGE = load_knowledge()
READER = KNOWLEDGE.reader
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


def tables(*names):
    """Each table of these names in any file that we ship, with what is built from it."""
    paths = [*RESOURCES.glob("*.toml"), *RESOURCES.glob("launchers/*.toml")]
    return [
        pytest.param(
            table, build_entry(name, table), id=f"{path.stem}-{table.get('id') or table.get('name')}"
        )
        for path in sorted(paths)
        if path.stem in ("causes", "statements", "noise") or path.parent.name == "launchers"
        for name, table in tables_of(tomllib.loads(path.read_text("utf-8")))
        if name in names
    ]


@pytest.mark.parametrize(("table", "signature"), tables("signature"))
def test_signatures(table, signature):
    assert {READER.patterns.classify(text)[0].id for text in table["examples"]} == {signature.id}
    assert [text for text in table["rejects"] if signature.search(text) is not None] == []


@pytest.mark.parametrize(("table", "statement"), tables("statement"))
def test_statements(table, statement):
    assert table["examples"]
    for example in table["examples"]:
        assert example.items() <= {**statement.search(example["line"]), "line": example["line"]}.items()
    assert [text for text in table.get("rejects", []) if statement.search(text) is not None] == []


@pytest.mark.parametrize(("table", "kind"), tables("file"))
def test_file_names(table, kind):
    assert table["examples"]
    for example in table["examples"]:
        named = KNOWLEDGE.file_names.match(example["path"], kind.begins)
        assert named.holds == kind.holds
        assert example.items() <= {**named.fields, "path": example["path"]}.items()


@pytest.mark.parametrize(("table", "boilerplate"), tables("boilerplate"))
def test_boilerplate(table, boilerplate):
    assert all(0 < len(boilerplate.remove(text)) < len(text) for text in table["examples"])


@pytest.mark.parametrize("table", tomllib.loads((RESOURCES / "stacks.toml").read_text("utf-8"))["frame"])
def test_frame_formats(table):
    style = build_frame_format(table)
    for example in table["examples"]:
        frame = style.read(example["line"], 1)
        assert (frame.symbol, frame.location) == (example["symbol"], example["location"])
        assert READER.frames.is_frame(example["line"])
    assert [text for text in table["rejects"] if style.read(text, 1)] == []


@pytest.mark.parametrize(("table", "frame_class"), tables("noise", "collective"))
def test_frame_classes(table, frame_class):
    def holds(text):
        location, _, symbol = text.rpartition(" ")
        return frame_class.holds(Frame(symbol, location), "python" if location else "native")

    assert all(map(holds, table["examples"]))
    assert not any(map(holds, table["rejects"]))


def test_a_users_launcher_is_one_file(tmp_path):
    launcher = block(r"""
        version = 1

        [launcher]
        name = "acme-run"

        [[file]]
        pattern = 'slot(?P<rank>\d+)-of-job\.txt'

        [[statement]]
        id = "acme-exit"
        says = "exit"
        blames = true
        text = "acme-run: slot "
        pattern = 'slot (?P<rank>\d+) fell to {signal}'
    """)
    files = {f"slot{rank}-of-job.txt": "working\n" for rank in (5, 6)}
    files["run.txt"] = "acme-run: slot 6 fell to Bus error\n"
    assert answer(judge(tmp_path, files)) == ("ok", None)
    write_logs(config_folder(), {"launchers/acme.toml": launcher})
    found = judge(tmp_path, files)
    assert (answer(found), found.verdict.warnings) == (("failed", 6), ())
    assert "SIGBUS" in found.verdict.headline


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
        ("[[signature]]\nid = 'a'\npattern = 'a{0,99999999999999999999}'\n", "too big"),
        pytest.param(
            f"[[signature]]\nid = 'a'\npattern = 'a{{{'9' * 5000}}}'\n", "20,000 times", id="endless"
        ),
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
