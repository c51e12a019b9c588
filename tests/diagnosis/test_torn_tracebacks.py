"""Ranks that die at once in one stream cut into each other's lines, as Python prints them in pieces."""

import random

from verdict_logs import judge, steps

MESSAGES = (
    "FileNotFoundError: [Errno 2] No such file or directory: 'vocab.json'",
    "KeyError: 'caption'",
    "RuntimeError: The size of tensor a (3) must match the size of tensor b (4)",
)


def pieces(message, depth):
    written = ["Traceback (most recent call last):\n"]
    for level in range(depth):
        function = f"layer{level}" if level else "<module>"
        written += [
            f'  File "train.py", line {10 + level}, in {function}\n',
            "    ",
            f"layer{level + 1}(x)",
            "\n",
        ]
    name, _, words = message.partition(": ")
    return [*written, name, ": ", words, "\n"]


def interleave(writers, chance):
    text, writer = "", writers[0]
    while writers := [each for each in writers if each]:
        if not writer or chance.random() < 0.2:
            writer = chance.choice(writers)
        text += writer.pop(0)
    return text


def test_the_headline_keeps_the_message(tmp_path):
    kept = 0
    for seed in range(60):
        chance = random.Random(seed)
        message, depth = chance.choice(MESSAGES), chance.randrange(3, 12)
        writers = [pieces(message, depth) for _ in range(chance.choice((2, 4, 8)))]
        writers.append([f"using option {number}\n" for number in range(chance.choice((0, 40)))])
        verdict = judge(tmp_path / str(seed), {"job.out": steps() + interleave(writers, chance)}).verdict
        assert verdict.outcome == "failed"
        kept += message in verdict.headline
    assert kept >= 55
