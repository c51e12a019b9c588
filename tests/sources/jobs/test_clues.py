import tomllib

import pytest

from paddlelogview.resources import RESOURCES
from paddlelogview.sources.jobs.clues import facts_in_name, facts_in_text

CLUES = tomllib.loads((RESOURCES / "jobs.toml").read_text("utf-8"))["clue"]


@pytest.mark.parametrize("clue", CLUES, ids=lambda clue: clue["example"]["line"][:40])
def test_each_clue_reads_its_example(clue):
    expected = dict(clue["example"])
    facts = (facts_in_name if "file" in clue else facts_in_text)(expected.pop("line"))
    if "launcher" in clue:
        expected["launcher"] = clue["launcher"]
    assert {name: facts[name] for name in expected} == {name: {value} for name, value in expected.items()}


@pytest.mark.parametrize(
    "text",
    [
        "[rank1]:Traceback (most recent call last):",
        "local rank 1 of 8",
        "data_parallel_world_size: 4",
        "world_size: 1",
        "  nnodes: 1",
    ],
)
def test_what_may_be_local_or_a_default_proves_nothing(text):
    assert not facts_in_text(text)


@pytest.mark.parametrize("name", ["rank_10001.out", "node-10023.err", "train_3.out", "stack_25446.txt"])
def test_not_every_number_in_a_name_is_a_job_id(name):
    assert not facts_in_name(name)
