import json
import tomllib

import pytest

from insight_logs import said, steps, write_ranks
from paddlelogview.base.errors import InputError
from paddlelogview.insights.compare.good_run import compare, read_good_run
from paddlelogview.insights.messages.counting import MessageCounter
from paddlelogview.notes.configuration import read_settings
from paddlelogview.notes.environment import facts_in, find_environment
from paddlelogview.redaction.redactor import Redactor
from paddlelogview.resources import RESOURCES
from support import RECORDED, load

FACTS = tomllib.loads((RESOURCES / "environment.toml").read_text("utf-8"))["fact"]


def environment(folder):
    snapshot = load(folder, verdict_only=True)
    return find_environment(snapshot.excerpts, snapshot.diagnosis)


@pytest.mark.parametrize("fact", FACTS, ids=lambda fact: fact["name"])
def test_examples(fact):
    assert fact["examples"]
    for line, value in fact["examples"].items():
        assert (fact["section"], fact["name"], value) in facts_in(line)
    for line in fact.get("rejects", []):
        assert fact["name"] not in [name for _, name, _ in facts_in(line)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Global : \n    epochs : 5\n    shape : [3, 64]\n"
            "Optimizer : \n    lr : \n        name : Cosine\nseed : 1",
            {"Global.epochs": "5", "Global.shape": "[3, 64]", "Optimizer.lr.name": "Cosine", "seed": "1"},
        ),
        (
            "  a ...... 1\n  b ...... x\n  c ... []\n  d ..... None",
            {"a": "1", "b": "x", "c": "[]", "d": "None"},
        ),
        ("Arguments(\na=1,\nb=no,\nc=[1, 2],\nd=x,\n)", {"a": "1", "b": "no", "c": "[1, 2]", "d": "x"}),
        ("Namespace(a=1, b=[1, 2], c='x')", {"a": "1", "b": "[1, 2]", "c": "'x'"}),
        ("args: --amp --config a.yml --seed=3", {"--amp": "True", "--config": "a.yml", "--seed": "3"}),
        ("ValueError: bad\nHint: look\nnote: this", {}),
        ("acc: 1, lr: 2\nmap: 1, lr: 2\nf1: 1, lr: 2\nauc: 1, lr: 2", {}),
    ],
)
def test_settings(text, expected):
    assert {name: value for _, name, value in read_settings(text.split("\n"))} == expected


def test_a_recorded_run_gives_versions_and_listed_variables_only():
    case = RECORDED / "paddle-segv"
    facts = environment(case / "logs")
    named = {(fact.section, fact.name): fact.value for fact in facts}
    assert named["version", "Paddle"] == "3.3.1"
    assert named["variable", "OMP_NUM_THREADS"] == "1"
    assert named["setting", "nproc_per_node"] == "4"
    assert not any(
        secret in repr(facts) for secret in json.loads((case / "truth.json").read_text())["secrets"]
    )


def test_ranks_that_disagree_give_a_fact_each(tmp_path):
    facts = environment(write_ranks(tmp_path, [f"cuDNN Version: 8.{minor}.\n" for minor in (6, 6, 9)]))
    assert [(fact.value, fact.ranks) for fact in facts] == [("8.6", (0, 1)), ("8.9", (2,))]


def configured(version, rate, key):
    filler = "".join(f"option_{n} : {n}\n" for n in range(300))
    settings = f"{filler}rate : {rate}\napi_key : {key}\n{filler.replace('option', 'more')}"
    return said(0, f"train with paddle {version} and device Place(gpu:0)") + settings


def test_compares_a_run_with_a_good_one(tmp_path):
    good = write_ranks(
        tmp_path / "a", [configured("2.6.1", "slow", "old-sesame-1") + steps(1, 9) + "saved\n"]
    )
    bad = (
        configured("3.0.0", "fast", "new-sesame-2")
        + steps(1, 3)
        + said(4, "retrying with token=new-sesame-2")
    )
    snapshot = load(write_ranks(tmp_path / "b", [bad]))
    found = compare(
        snapshot, MessageCounter().update(snapshot), read_good_run([str(good)]), Redactor().redact_all
    )
    assert [(each.name, each.good, each.now) for each in found.changes] == [
        ("Paddle", "2.6.1", "3.0.0"),
        ("rate", "slow", "fast"),
        ("api_key", "[redacted]", "[redacted]"),
    ]
    assert [each.example for each in found.new] == ["retrying with token=[redacted]"]
    assert [each.example for each in found.missing] == ["saved"]
    assert "sesame" not in repr(found)


def test_no_secret_of_either_recorded_run_is_shown():
    cases = RECORDED / "paddle-segv", RECORDED / "paddle-ok-scary-text"
    snapshot, good = load(cases[0] / "logs"), read_good_run([str(cases[1] / "logs")])
    found = compare(snapshot, MessageCounter().update(snapshot), good, Redactor().redact_all)
    assert good.is_healthy and "Segmentation fault" in " ".join(each.example for each in found.new)
    for case in cases:
        assert not any(
            each in repr(found) for each in json.loads((case / "truth.json").read_text())["secrets"]
        )


def test_a_good_run_with_no_logs_is_refused(tmp_path):
    with pytest.raises(InputError, match="no logs"):
        read_good_run([str(tmp_path)])
