"""The messages that a run prints most often, with each rank's share."""

from typing import NamedTuple

import numpy as np

from ..scanning import NO_RANK
from .counting import Tally

_MOST_MESSAGES, _MOST_RANKS = 200, 32


class RankCount(NamedTuple):
    rank: int | None
    lines: int
    first_line_id: int


class FrequentMessage(NamedTuple):
    template: str
    example: str
    lines: int
    share: float
    """Of all the lines that were counted."""
    ranks: tuple[int, ...]
    by_rank: tuple[RankCount, ...]
    """Those that print it most, first; None stands for the lines of no rank."""


def most_frequent(tally: Tally) -> list[FrequentMessage]:
    rows = tally.rows
    totals = np.bincount(rows["template"], rows["count"], len(tally.templates)).astype(np.int64)
    messages = []
    for number in np.argsort(-totals, kind="stable")[:_MOST_MESSAGES].tolist():
        if not totals[number]:
            break
        own = rows[slice(*np.searchsorted(rows["template"], [number, number + 1]))]
        busiest = own[np.argsort(-own["count"], kind="stable")[:_MOST_RANKS]][
            ["rank", "count", "first"]
        ].tolist()
        messages.append(
            FrequentMessage(
                template=tally.templates[number].text,
                example=tally.templates[number].example,
                lines=int(totals[number]),
                share=float(totals[number] / totals.sum()),
                ranks=tuple(rank for rank in own["rank"].tolist() if rank != NO_RANK),
                by_rank=tuple(RankCount(None if rank == NO_RANK else rank, *rest) for rank, *rest in busiest),
            )
        )
    return messages
