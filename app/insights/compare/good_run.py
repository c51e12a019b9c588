"""This run against a good one: messages that are new or missing, and what differs in the environment."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...base.errors import InputError
from ...base.phrases import Phrase
from ...config.options import Options
from ...notes.environment import EnvironmentFact, Section, find_environment
from ...parsers.lines.excerpt import Excerpt
from ...runs.run import Run
from ...runs.snapshot import Snapshot
from ..messages.counting import Message, MessageCounter, Rows, Tally, describe, with_own_words
from ..scanning import ReportShare, first_lines, raise_if_cancelled

MOST_MESSAGES = 300
Mask = Callable[[str], str]
"""Hides the secrets in a text."""


class Change(NamedTuple):
    section: Section
    name: str
    good: str | None
    """None if that run does not print it."""
    now: str | None
    line_id: int | None
    """In this run."""


@dataclass(frozen=True, eq=False)
class GoodRun:
    """All that is kept of the good run, whose files are not read again."""

    tally: Tally
    facts: tuple[EnvironmentFact, ...]
    excerpts: tuple[Excerpt, ...]
    """They tell which of its words are secrets."""
    is_healthy: bool


@dataclass(frozen=True, kw_only=True)
class Comparison:
    changes: tuple[Change, ...]
    facts_alike: int
    new: tuple[Message, ...]
    missing: tuple[Message, ...]
    """Their line ids are the good run's, and mean nothing in this one."""
    left_out: int
    sampled: bool


def _facts(snapshot: Snapshot) -> tuple[EnvironmentFact, ...]:
    """An excerpt has too few of a log's first lines for a long configuration."""
    return find_environment([*first_lines(snapshot), *snapshot.excerpts], snapshot.diagnosis)


def read_good_run(
    paths: Sequence[str],
    options: Options | None = None,
    cancel: threading.Event | None = None,
    progress: ReportShare | None = None,
) -> GoodRun:
    """Raises InputError if it cannot be opened, and Cancelled."""
    cancel = cancel or threading.Event()
    with Run(paths, options, verdict_only=True) as run:
        whole = (each for each in run.follow(cancel, preview=False) if not each.listing.fetching)
        snapshot = next(whole, None)
        raise_if_cancelled(cancel)
        snapshot = snapshot or run.load()
        if not snapshot.logs:
            raise InputError(Phrase("There are no logs in {path}", path=", ".join(paths)))
        tally = MessageCounter().update(snapshot, cancel, progress)
        return GoodRun(tally, _facts(snapshot), snapshot.excerpts, snapshot.verdict.outcome == "ok")


def _by_name(facts: Sequence[EnvironmentFact]) -> dict[tuple[Section, str], dict[str, EnvironmentFact]]:
    named: dict[tuple[Section, str], dict[str, EnvironmentFact]] = defaultdict(dict)
    for fact in facts:
        named[fact.section, fact.name][fact.value] = fact
    return named


def _masked(name: str, values: dict[str, EnvironmentFact], mask: Mask) -> str | None:
    """A secret is known by its name, so the two are masked together."""
    lead = f"{name} " if name.startswith("--") else f"{name}: "
    return " | ".join(mask(lead + value).removeprefix(lead) for value in sorted(values)) or None


def _absent_from(other: Tally, tally: Tally) -> Rows:
    known = {other.templates[number].text for number in np.unique(other.rows["template"]).tolist()}
    is_absent = np.array([template.text not in known for template in tally.templates], np.bool_)
    return tally.rows.compress(is_absent[tally.rows["template"]])


def compare(snapshot: Snapshot, tally: Tally, good: GoodRun, mask: Mask) -> Comparison:
    """`tally` is the snapshot's. Values are compared before they are masked, so a changed secret shows."""
    before, after = _by_name(good.facts), _by_name(_facts(snapshot))
    changes, alike = [], 0
    for section, name in dict.fromkeys([*after, *before]):
        old, new = before.get((section, name), {}), after.get((section, name), {})
        if old.keys() == new.keys():
            alike += 1
            continue
        fact = next((each for each in new.values() if each.value not in old), next(iter(new.values()), None))
        line_id = snapshot.line_id(fact.file, fact.line) if fact else None
        changes.append(Change(section, name, _masked(name, old, mask), _masked(name, new, mask), line_id))
    # The line of a setting is listed as a change, and need not be again.
    listed = tuple(
        f"{change.name.rpartition('.')[2]}{sign}" for change in changes for sign in (":", " :", "=")
    )
    added, gone = (
        [each for each in describe(one, _absent_from(other, one)) if not each.example.startswith(listed)]
        for one, other in ((tally, good.tally), (good.tally, tally))
    )

    def masked(messages: Sequence[Message]) -> tuple[Message, ...]:
        return tuple(each._replace(example=mask(each.example), template="") for each in messages)

    return Comparison(
        changes=tuple(changes),
        facts_alike=alike,
        new=masked(with_own_words(snapshot, added[:MOST_MESSAGES])),
        missing=masked(gone[:MOST_MESSAGES]),
        left_out=len(added[MOST_MESSAGES:]) + len(gone[MOST_MESSAGES:]),
        sampled=tally.sampled or good.tally.sampled,
    )
