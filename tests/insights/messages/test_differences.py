import itertools
import string

import pytest

from insight_logs import said, steps, text_of, write_ranks
from paddlelogview.insights.messages.counting import MessageCounter
from paddlelogview.insights.messages.differences import differences_in, find_differences, to_json, to_text
from paddlelogview.runs.run import Run
from support import RECORDED, append, load, write_logs


def healthy(rank):
    return said(0, f"rank {rank} reads /data/part-{rank}.rec at 0x7f{rank}abc") + said(1, "barrier passed")


def examples(messages):
    return [each.example for each in messages]


@pytest.mark.parametrize("verdict_only", [False, True])
def test_lists_what_only_it_printed_and_only_it_lacks(tmp_path, verdict_only):
    stuck = (
        said(0, "rank 2 reads /mnt/other.rec at 0x5")
        + said(1, "waiting for shard 7")
        + said(2, "waiting for shard 8")
    )
    snapshot = load(
        write_ranks(tmp_path, [healthy(0), healthy(1), stuck, healthy(3)]), verdict_only=verdict_only
    )
    found = find_differences(snapshot, 2)
    assert [(each.example, each.count_of_lines) for each in found.only_here] == [("waiting for shard 7", 2)]
    assert [(each.example, each.ranks) for each in found.missing] == [("barrier passed", (0, 1, 3))]
    assert "shard 7" in text_of(snapshot, found.only_here[0].line_id)
    assert not found.sampled


def test_ranks_in_one_tagged_file_are_told_apart(tmp_path):
    text = "".join(f"[1,{rank}]<stdout>:ready\n" for rank in range(3)) + "[1,1]<stderr>:disk is slow\n"
    found = find_differences(load(write_logs(tmp_path, {"out.log": text}), verdict_only=True), 1)
    assert (examples(found.only_here), found.missing, found.compared_with) == (["disk is slow"], (), (0, 2))


@pytest.mark.parametrize(("world", "logger"), [(2, 0), (4, 0), (4, 3)])
def test_one_rank_logging_for_all_is_normal(tmp_path, world, logger):
    texts = [healthy(rank) for rank in range(world)]
    texts[logger] += said(2, "model has 7 layers") + said(3, "odd sample", "WARNING") + steps(4, 9)
    snapshot = load(write_ranks(tmp_path, texts))
    own, other = find_differences(snapshot, logger), find_differences(snapshot, 1)
    assert (examples(own.only_here), len(own.usual)) == (["odd sample"], 2)
    assert examples(other.missing) == (["odd sample"] if world == 2 else [])


def test_the_last_words_of_the_logging_rank_are_never_usual(tmp_path):
    snapshot = load(
        write_ranks(tmp_path, [healthy(0) + steps(2, 5) + said(6, "saving to ./out/5"), healthy(1)])
    )
    assert examples(find_differences(snapshot, 0).only_here) == ["saving to ./out/5"]


def test_the_suspect_is_the_default_and_its_stack_is_one_message():
    found = find_differences(load(RECORDED / "paddle-segv" / "logs", verdict_only=True))
    assert found.rank == 2
    assert "Segmentation fault" in found.only_here[0].example
    assert not any("Traceback" in text for text in examples(found.only_here + found.missing))


def test_a_stuck_ranks_frames_set_it_apart():
    found = find_differences(load(RECORDED / "paddle-hang-pyspy" / "logs"))
    assert any("wait_for_shard" in text for text in examples(found.only_here))
    assert any("_all_reduce_in_dygraph" in text for text in examples(found.missing))


def test_says_why_there_is_nothing_to_compare(tmp_path):
    snapshot = load(write_ranks(tmp_path, [healthy(0)]))
    assert "No rank is suspected" in to_text(find_differences(snapshot), snapshot, str)
    assert "no other rank" in find_differences(snapshot, 0).reason
    assert "no line of rank 5" in find_differences(snapshot, 5).reason


def test_text_and_json_are_masked_and_free_of_escapes(tmp_path):
    snapshot = load(
        write_ranks(tmp_path, [healthy(0), healthy(1) + "key hunter\x08 \x1b[31mred\n", healthy(2)])
    )
    found = find_differences(snapshot, 1)

    def mask(text):
        return text.replace("hunter", "***")

    assert "    key ***  red  (workerlog.1:3)" in to_text(found, snapshot, mask).split("\n")
    assert to_json(found, snapshot, mask) == {
        "rank": 1,
        "compared_with": [0, 2],
        "only_here": [
            {"text": "key ***\x08 red", "count": 1, "ranks": [1], "file": "workerlog.1", "line": 3}
        ],
        "missing": [],
        "sampled": False,
    }


def test_follows_a_growing_run(tmp_path):
    counter = MessageCounter()
    with Run([str(write_ranks(tmp_path, [healthy(0), healthy(1) + "loading", healthy(2)]))]) as run:

        def only_here():
            snapshot = run.load()
            return examples(differences_in(snapshot, counter.update(snapshot), 1).only_here)

        assert only_here() == ["loading"]
        append(tmp_path / "workerlog.1", " done\n")
        assert only_here() == ["loading done"]
        append(tmp_path / "workerlog.2", "loading done\n")
        assert only_here() == []


def test_a_sample_says_so_and_still_has_the_last_words(tmp_path):
    words = ("".join(letters) for letters in itertools.product(string.ascii_lowercase, repeat=3))
    chatter = "".join(f"generated {word}\n" for word in itertools.islice(words, 3000))
    snapshot = load(write_ranks(tmp_path, [chatter, chatter + "giving up\n", chatter]))
    for counter in (MessageCounter(budget_bytes=10_000), MessageCounter(most_parsed=100)):
        found = differences_in(snapshot, counter.update(snapshot), 1)
        assert found.sampled and found.only_here[0].example == "giving up"
        assert "sample" in to_text(found, snapshot, str)
