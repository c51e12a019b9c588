"""Score the verdict beside two baselines: python benchmarks/accuracy.py CORPUS...

A case is a folder with `logs/` and `truth.json`. The baselines only name a rank, so the three are
compared on the cases that failed or hung and whose truth names one.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from paddlelogview.base.verdict import Verdict
from paddlelogview.parsers.lines.formats import Level
from paddlelogview.runs.run import Run
from paddlelogview.runs.snapshot import Snapshot

_ERROR = re.compile(r"Traceback \(most|Error\b|terminate called|SIG[A-Z]{3,4}\b|Segmentation fault")
COLUMNS = ("cases", "right", "high", "high and wrong", "with a culprit", "ours", "launcher", "first error")


def is_right(verdict: Verdict, truth: dict[str, Any]) -> bool:
    failure = verdict.first_failure
    both_see_a_hang = truth.get("kind") == "hang" and failure is not None and failure.kind == "hang"
    if verdict.outcome not in (truth["outcome"], *truth.get("other_outcomes", [])) and not both_see_a_hang:
        return False
    if failure is None or truth["outcome"] == "ok":
        return True
    said = f"{verdict.headline}\n{failure.summary}".casefold()
    return (
        failure.rank in truth["acceptable_ranks"] and (truth.get("summary_contains") or "").casefold() in said
    )


def first_error_by_time(snapshot: Snapshot) -> int | None:
    """The rank of the earliest line that looks like an error. An untimed one takes its stream's last time."""
    errors = []
    for excerpt in snapshot.excerpts:
        clocks: dict[object, int] = {}
        for line in excerpt.lines:
            prefix = line.prefix
            if prefix.stamp:
                clocks[prefix.tag] = prefix.stamp.clock
            rank = snapshot.diagnosis.identify(excerpt.file, prefix.tag, prefix.tid).rank
            if rank is not None and (prefix.level >= Level.ERROR or _ERROR.search(line.message)):
                errors.append((clocks.get(prefix.tag, 0), line.number, rank))
    return min(errors)[2] if errors else None


def score(corpus: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    for path in sorted(corpus.rglob("truth.json")):
        truth = json.loads(path.read_text("utf-8"))
        with Run([str(path.parent / "logs")]) as run:
            snapshot = run.load()
        verdict = snapshot.verdict
        right, high = is_right(verdict, truth), verdict.confidence == "high"
        counts.update(
            {"cases": 1, "right": int(right), "high": int(high), "high and wrong": int(high and not right)}
        )
        if truth["outcome"] in ("failed", "hung") and truth.get("first_rank") is not None:
            answers = {
                "ours": verdict.first_failure.rank if verdict.first_failure else None,
                "launcher": truth.get("launcher_blames"),
                "first error": first_error_by_time(snapshot),
            }
            counts["with a culprit"] += 1
            counts["launcher named one"] += answers["launcher"] is not None
            counts.update(
                name
                for name, rank in answers.items()
                if rank is not None and rank in truth["acceptable_ranks"]
            )
    return counts


def main() -> None:
    columns = (*COLUMNS, "launcher named one")
    print("| corpus |", " | ".join(columns), "|\n" + "|---" * (len(columns) + 1) + "|")
    for corpus in map(Path, sys.argv[1:]):
        counts = score(corpus)
        print(f"| {corpus.name} |", " | ".join(str(counts[name]) for name in columns), "|")


if __name__ == "__main__":
    main()
