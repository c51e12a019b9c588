"""Fuzz one of the functions in targets.py: `python fuzz/fuzz.py TARGET [LIBFUZZER_FLAG...]`.

Run it in a scratch folder, with a flag such as `-max_total_time=300`. It keeps its corpus there, and saves
a finding as `crash-*` or `timeout-*`; give that file instead of the flags to run it again.
"""

import json
import os
import pickle
import random
import re
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["paddlelogview"], enable_loader_override=False):
    import targets

ROOT = Path(__file__).parents[1]
MOST_BYTES = 8000
_NUMBER = re.compile(rb"\d+")
_ODD_NUMBERS = (b"0", b"1", b"99", b"-1", b"", b"4294967296", b"9" * 30, b"9" * 5000, "٣²".encode())
_EXAMPLES = {"steps": "progress.toml", "secrets": "secrets.toml"}
_PREFIXED = (
    b"Mar 09 05:38:00 oak-2 train[41]: %s\n",
    b"worker_1  | 1773034680.25 <%s\n",
    b'{"time": "2026-03-09T05:38:00Z", "rank": 1, "level": "info", "message": "%s"}\n',
    b'ts=2026-03-09T05:38:00Z level=warn rank=2 msg="%s"\n',
)
_ENTRY = {
    "process_group": ("0", "default"),
    "collective_seq_id": 9,
    "profiling_name": "nccl:all_reduce",
    "input_sizes": [[6, 4]],
    "state": "started",
    "time_created_ns": 1741944205812269146,
    "frames": [{"name": "step", "filename": "train.py", "line": 44}],
}
_DUMP = {"version": "2.10", "pg_config": {"0": {"desc": "default", "ranks": "[0, 1]"}}, "entries": [_ENTRY]}


def seeds(target: str) -> list[bytes]:
    notes = [path.read_bytes() for path in sorted((ROOT / "resources" / "notes").glob("*.md"))]
    if target == "note":
        return notes
    if target == "formats":
        tables = [
            table
            for path in (ROOT / "resources").rglob("*.toml")
            if "translations" not in path.parts
            for table in path.read_bytes().split(b"\n\n")
        ]
        return [b"version = 1\n" + table for table in tables]
    if target == "dump":
        return [json.dumps(_DUMP).encode(), pickle.dumps(_DUMP, 2), pickle.dumps(_DUMP, 4)]
    if target in _EXAMPLES:
        return (ROOT / "resources" / _EXAMPLES[target]).read_bytes().split(b"\n\n")
    recorded = sorted(path for path in (ROOT / "tests" / "data" / "recorded").rglob("*") if path.is_file())
    logs = [path.read_bytes()[-MOST_BYTES // 2 :] for path in recorded]
    logs += [example for note in notes for example in note.split(b"'''")[1::2]]
    if target == "decoding":
        text = "step 1\n上传 段错误\r\n"
        return [
            text.encode(one) + text.encode(other)
            for one in ("utf-8", "utf-16")
            for other in ("gb18030", "utf-16-le")
        ]
    if target == "prefixes":
        return [b"".join(form % line for line in log.split(b"\n")) for log in logs[:40] for form in _PREFIXED]
    return logs + [log.replace(b"\n", b" ") for log in logs if target in ("paste", "run")]


def mutate(data: bytes, most_bytes: int, seed: int, donors: list[bytes]) -> bytes:
    """Coverage cannot see into regular expressions, so half the changes move whole lines and numbers."""
    chance = random.Random(seed)
    lines = data.splitlines(keepends=True)
    at, kind = chance.randrange(len(lines) + 1), chance.randrange(10)
    if kind < 2:
        donor = chance.choice(donors).splitlines(keepends=True)
        start = chance.randrange(len(donor) + 1)
        lines[at:at] = donor[start : start + chance.randrange(1, 20)]
    elif kind == 2:
        del lines[at : at + chance.randrange(1, 6)]
    elif kind == 3:
        lines.insert(at, targets.FILE_BREAK)
    elif kind == 4:
        lines[at : at + 3] = [
            _NUMBER.sub(lambda found: chance.choice((*_ODD_NUMBERS, *[found[0]] * 20)), line)
            for line in lines[at : at + 3]
        ]
    else:
        return bytes(atheris.Mutate(data, most_bytes))
    return b"".join(lines)[:most_bytes]


def main(target: str, *flags: str) -> None:
    donors = seeds(target)
    corpus = Path(f"corpus-{target}")
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(donors):
        (corpus / f"seed-{number}").write_bytes(seed)
    os.environ["PADDLELOGVIEW_CONFIG"] = os.environ["PADDLELOGVIEW_DATA"] = str(Path("user").absolute())
    inputs = [str(corpus)] if all(flag.startswith("-") for flag in flags) else []
    atheris.Setup(
        [sys.argv[0], f"-max_len={MOST_BYTES}", "-timeout=30", *flags, *inputs],
        getattr(targets, target),
        custom_mutator=lambda data, most_bytes, seed: mutate(data, most_bytes, seed, donors),
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
