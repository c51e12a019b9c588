"""Recorded runs keep their verdict behind prefixes, and with victims' words, that no list knows."""

import random
import re
import string

import pytest

from made_up_prefixes import made_up_prefix, with_prefix
from paddlelogview.config.knowledge import load_knowledge
from support import RECORDED, corpus_cases, load, needs_shared, write_logs

OURS = sorted(path.parent for path in RECORDED.glob("*/truth.json"))
CORPORA = [
    pytest.param(OURS, 3, id="ours"),
    pytest.param(corpus_cases("recorded/*"), 1, id="shared", marks=needs_shared),
]
MESSAGE = re.compile(rb"(?:(?<=Error: )|(?<=what\(\): )).*")
PATTERNS = load_knowledge().reader.patterns


def files_of(case):
    paths = (path for path in (case / "logs").rglob("*") if path.is_file())
    return {path.relative_to(case / "logs").as_posix(): path.read_bytes() for path in paths}


def is_log(name):
    return not re.search(r"\.json$|envlog|endpoints|gpu\.log", name)


def in_other_words(text, seed):
    """Every victim's message becomes one made-up sentence."""
    rng = random.Random(seed)
    words = ("".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 8))) for _ in range(6))
    sentence = " ".join(words).encode()

    def reword(message):
        found = PATTERNS.classify(message[0].decode(errors="replace"))
        return sentence if found and found[0].role == "victim" else message[0]

    return MESSAGE.sub(reword, text)


def share_kept(folder, cases, rounds, change):
    """Of the runs that the change alters. None may become sure of another culprit."""
    kept = []
    for case in cases:
        files, before = files_of(case), load(case / "logs", verdict_only=True).verdict
        for seed in (f"{len(kept)}-{number}" for number in range(rounds)):
            changed = {
                name: change(text, seed) if text and is_log(name) else text for name, text in files.items()
            }
            if changed != files:
                after = load(write_logs(folder / str(len(kept)), changed), verdict_only=True).verdict
                kept.append(answer_of(after) == answer_of(before))
                assert kept[-1] or after.confidence != "high", (case.name, seed)
    assert len(kept) >= 10
    return sum(kept) / len(kept)


def answer_of(verdict):
    return verdict.outcome == "ok", verdict.first_failure and verdict.first_failure.rank


@pytest.mark.parametrize(("cases", "rounds"), CORPORA)
def test_a_made_up_prefix_changes_few_verdicts(tmp_path, cases, rounds):
    assert (
        share_kept(tmp_path, cases, rounds, lambda text, seed: with_prefix(text, made_up_prefix(seed))) >= 0.9
    )


@pytest.mark.parametrize(("cases", "rounds"), CORPORA)
def test_victims_in_made_up_words_change_few_verdicts(tmp_path, cases, rounds):
    assert share_kept(tmp_path, cases, rounds, in_other_words) >= 0.95
