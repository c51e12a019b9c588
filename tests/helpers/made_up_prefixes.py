"""Prefixes that no format describes, put together at random."""

import random
import string
from datetime import datetime, timedelta

TIMES = [
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%dT%H:%M:%S.%fZ",
    "%Y/%m/%d %H:%M:%S.%f",
    "%b %d %H:%M:%S",
    "%d/%b/%Y:%H:%M:%S +0000",
    "%a %b %d %H:%M:%S",
    "%H:%M:%S",
    "epoch",
]
BRACKETS = ["{}", "{}", "[{}]", "<{}>", "({})"]
JOINTS = [" ", " ", " | ", "|", " - ", "\t", ": "]
ENDS = [" ", ": ", " | ", "> ", " >> ", "\t", "| "]


def made_up_prefix(seed):
    """A function from a line's number to its prefix, which holds names, and perhaps a time or a counter."""
    rng = random.Random(seed)

    def word():
        return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 8)))

    names = [
        word(),
        f"{word()}-{rng.randrange(30)}",
        f"{word()}{rng.randrange(100):02}",
        f"{word()}={word()}",
    ]
    names += [f"{word()}/{word()}", f"{word()}-{rng.getrandbits(32):08x}", f"10.0.{rng.randrange(9)}.7"]
    parts = rng.sample(names, rng.randint(1, 2)) + rng.sample(
        ["{time}", "{time}", "{count}"], rng.randint(0, 1)
    )
    rng.shuffle(parts)
    joint, time = rng.choice(JOINTS), rng.choice(TIMES)
    template = joint.join(rng.choice(BRACKETS).format(part) for part in parts) + rng.choice(ENDS)

    def prefix(number):
        moment = datetime(2026, 12, 25, 5, 38) + timedelta(milliseconds=130 * number)
        written = f"{1798177080 + number / 8:.3f}" if time == "epoch" else moment.strftime(time)
        return template.format(time=written, count=f"#{number}").encode()

    return prefix


def with_prefix(text, prefix):
    lines = text.removesuffix(b"\n").split(b"\n")
    return b"".join(prefix(number) + line + b"\n" for number, line in enumerate(lines))
