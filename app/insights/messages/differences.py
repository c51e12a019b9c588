"""What is different about one rank: the messages that only it printed, and those that only it lacks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...base.errors import InputError
from ...base.phrases import Phrase
from ...base.plain_text import blank_controls
from ...base.ranges import describe_ranges
from ...runs.snapshot import Snapshot
from ..scanning import NO_RANK
from .counting import Message, MessageCounter, Tally, describe, with_own_words

MOST_MESSAGES = 100
_LAST_WORDS, _EXCEPTIONS_IN = 2, 10
_SHOWN_AS_TEXT = 10


@dataclass(frozen=True, kw_only=True)
class Differences:
    rank: int | None
    compared_with: tuple[int, ...] = ()
    only_here: tuple[Message, ...] = ()
    missing: tuple[Message, ...] = ()
    usual: tuple[Message, ...] = ()
    """Only here too, but as expected of the one rank that a framework lets log."""
    sampled: bool = False
    left_out: int = 0
    """How many messages the lists are too short for."""
    reason: str | None = None
    """Why there is nothing to compare."""


def suspect(snapshot: Snapshot) -> int | None:
    failure = snapshot.verdict.first_failure
    return failure.rank if failure else None


def _logs_for_all(tally: Tally, rank: int) -> bool:
    """Rank 0 does in most frameworks; in Megatron the last rank prints the steps."""
    is_step = np.array([template.is_step_line for template in tally.templates], np.bool_)
    stepping = set(tally.rows["rank"][is_step[tally.rows["template"]]].tolist()) - {NO_RANK}
    return rank == 0 or stepping == {rank}


def _split_usual(tally: Tally, rank: int, messages: list[Message]) -> tuple[list[Message], list[Message]]:
    """Of the messages that `rank` alone printed: the telling ones, and those that are its job."""
    if not _logs_for_all(tally, rank):
        return messages, []
    own = tally.rows[tally.rows["rank"] == rank]
    latest = (tally.templates[number] for number in own["template"][np.argsort(own["last"])[-_LAST_WORDS:]])
    last_words = {template.text for template in latest if not template.is_step_line}
    telling = [each for each in messages if each.is_alarming or each.template in last_words]
    templates = {each.template for each in telling}
    return telling, [each for each in messages if each.template not in templates]


def differences_in(snapshot: Snapshot, tally: Tally, rank: int) -> Differences:
    rows = tally.rows[tally.rows["rank"] != NO_RANK]
    ranks = np.unique(rows["rank"]).tolist()
    others = tuple(each for each in ranks if each != rank)
    if rank not in ranks:
        return Differences(rank=rank, reason=Phrase("These logs hold no line of rank {rank}.", rank=rank))
    if not others:
        return Differences(rank=rank, reason=Phrase("These logs hold no other rank to compare it with."))
    is_own = rows["rank"] == rank
    printers = np.bincount(rows["template"])[rows["template"]]
    only_here, usual = _split_usual(tally, rank, describe(tally, rows[is_own & (printers == 1)]))
    # Among many ranks, a few may have been stopped just before they got as far.
    common = printers >= len(others) - len(others) // _EXCEPTIONS_IN
    missing = describe(tally, rows[common & ~np.isin(rows["template"], rows["template"][is_own])])
    if len(others) == 1:
        missing, _ = _split_usual(tally, others[0], missing)
    return Differences(
        rank=rank,
        compared_with=others,
        only_here=with_own_words(snapshot, only_here[:MOST_MESSAGES]),
        missing=with_own_words(snapshot, missing[:MOST_MESSAGES]),
        usual=with_own_words(snapshot, usual[:MOST_MESSAGES]),
        sampled=tally.sampled,
        left_out=sum(len(each[MOST_MESSAGES:]) for each in (only_here, missing, usual)),
    )


def find_differences(snapshot: Snapshot, rank: int | None = None) -> Differences:
    """Of `rank`, or of the one that failed first. The snapshot needs no times or levels."""
    if snapshot.excerpts and not snapshot.logs:
        raise InputError(Phrase("Comparing ranks reads whole logs, which a cluster does not send back"))
    rank = suspect(snapshot) if rank is None else rank
    if rank is None:
        return Differences(rank=None, reason=Phrase("No rank is suspected, so none was compared."))
    return differences_in(snapshot, MessageCounter().update(snapshot), rank)


def to_json(found: Differences, snapshot: Snapshot, mask: Callable[[str], str]) -> dict[str, Any]:
    """`mask` is applied to all log text."""

    def entry(message: Message) -> dict[str, Any]:
        file, line = snapshot.locate(message.line_id)
        count, ranks = message.count_of_lines, list(message.ranks)
        return {"text": mask(message.example), "count": count, "ranks": ranks, "file": file, "line": line}

    return {
        "rank": found.rank,
        "compared_with": list(found.compared_with),
        "only_here": [entry(message) for message in found.only_here],
        "missing": [entry(message) for message in found.missing],
        "sampled": found.sampled,
    }


def to_text(found: Differences, snapshot: Snapshot, mask: Callable[[str], str]) -> str:
    if found.reason:
        return found.reason
    lines = [f"What is different about rank {found.rank} (against {describe_ranges(found.compared_with)})"]
    for heading, messages in (("Only it printed", found.only_here), ("Only it lacks", found.missing)):
        lines.append(f"  {heading}:" if messages else f"  {heading}: nothing")
        for message in messages[:_SHOWN_AS_TEXT]:
            file, line = snapshot.locate(message.line_id)
            times = f", {message.count_of_lines} times" if message.count_of_lines > 1 else ""
            text = f"    {mask(message.example)}  ({file}:{line}{times})"
            lines.append(blank_controls(text))
        if rest := messages[_SHOWN_AS_TEXT:]:
            lines.append(f"    and {len(rest)} more")
    if found.usual:
        lines.append(f"  Left out: {len(found.usual)} that are usual for the rank that does the logging.")
    if found.sampled:
        lines.append(
            "  This comes from a sample of the logs: a rare message may be listed wrongly, or missed."
        )
    return "\n".join(lines)
