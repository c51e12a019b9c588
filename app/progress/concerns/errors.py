"""A flood of errors that the job survives."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...base.phrases import Phrase
from ...base.plain_text import clip
from ...base.progress import Concern
from ...diagnosis.model import Diagnosis
from ...parsers.lines.formats import Level
from ..observing import Observations

_FLOOD = 20
_LONGEST_QUOTE = 120


class _Error(NamedTuple):
    file: str
    line: int
    rank: int | None
    text: str


def error_flood(seen: Observations, diagnosis: Diagnosis) -> Concern | None:
    """One rank repeats one error. A thousand ranks that each print it once are no flood."""
    alike: dict[tuple[object, ...], list[_Error]] = defaultdict(list)
    for error in _survived_errors(seen, diagnosis):
        opening_words = re.findall(r"[^\W\d]+", error.text[:_LONGEST_QUOTE])[:3]
        alike[error.file, error.rank, *opening_words].append(error)
    flood = max(alike.values(), key=len, default=[])
    if len(flood) < _FLOOD:
        return None
    first = flood[0]
    text = Phrase(
        "The job goes on past at least {count} errors like this: {error}",
        count=len(flood),
        error=clip(first.text.strip().partition("\n")[0], _LONGEST_QUOTE),
    )
    return Concern(kind="errors", text=text, rank=first.rank, file=first.file, line=first.line)


def _survived_errors(seen: Observations, diagnosis: Diagnosis) -> Iterator[_Error]:
    in_incidents = {(each.file, line) for each in diagnosis.incidents for line in each.lines}
    for each in diagnosis.incidents:
        if each.role == "fine" and each.attempt == diagnosis.verdict.attempt:
            yield _Error(each.file, each.line, each.identity.rank, each.summary)
    for log in seen.logs:
        # Errors before the first step may be each rank's own in a shared console, or a library's at import.
        first_step, last_step = min(log.step_lines, default=0), max(log.step_lines, default=0)
        for line in log.lines:
            if (
                line.prefix.level >= Level.ERROR
                and first_step < line.number < last_step
                and line.number not in log.step_lines
                and (log.file, line.number) not in in_incidents
            ):
                rank = diagnosis.identify(log.file, line.prefix.tag, line.prefix.tid).rank
                yield _Error(log.file, line.number, rank, line.message)
