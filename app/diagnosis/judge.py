"""Reach a verdict from the excerpts of a run: Observe, Cut, Identify, End, Propose, Choose, Explain."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..base.verdict import Verdict
from ..config.knowledge import Knowledge
from ..parsers.events.untangling import trusted_tags
from ..parsers.lines.clock import SECOND
from ..parsers.lines.excerpt import Excerpt
from ..parsers.lines.prefix import UNTAGGED, Tag
from .choose import Decision, choose
from .cut.attempts import Attempt, cut_log, find_attempts
from .cut.rounds import FileRun
from .end.endings import find_endings
from .end.survival import Aftermath
from .explain.incidents import gather_incidents, group_stacks
from .explain.verdicts import Explanation
from .identify.census import identify
from .identify.model import Census
from .model import UNASSIGNED, Diagnosis, Identity
from .observe.logs import ParsedLog, find_anchors, observe_log, parse_log
from .observe.model import SeenLog
from .observe.names import rank_numbered_files
from .propose.clues import assess
from .propose.hypotheses import propose
from .propose.model import Situation


@dataclass(frozen=True, kw_only=True)
class Circumstances:
    """What is known about the logs without being in them."""

    attempt: int | None = None
    gaps: tuple[str, ...] = ()
    """Hosts and files that belong to the run but could not be read."""
    incomplete: bool = False
    """Part of the logs has not been read yet, so no verdict may be `high`."""
    stalled_seconds: float | None = None
    """Set while a tailed run has been quiet for far longer than is usual for it."""


def decide(attempt: Attempt, circumstances: Circumstances) -> tuple[Situation, Decision]:
    """Take one attempt from Identify to Choose."""
    census = identify(attempt)
    aftermath = Aftermath(census)
    job = find_endings(census, aftermath)
    situation = assess(census, aftermath, job, circumstances.stalled_seconds, circumstances.incomplete)
    return situation, choose(situation, propose(situation))


class Judge:
    """Lives as long as a run is open, and keeps what it has made of each excerpt until that changes."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._parsed: dict[str, ParsedLog] = {}
        self._observed: dict[tuple[ParsedLog, float], SeenLog] = {}
        self._runs: dict[SeenLog, list[FileRun]] = {}

    def observe(self, excerpts: Sequence[Excerpt]) -> list[SeenLog]:
        """The logs' observations, in the order of their names."""
        known, self._parsed = self._parsed, {}
        for excerpt in sorted(excerpts, key=lambda each: each.file):
            parsed = known.get(excerpt.file)
            self._parsed[excerpt.file] = (
                parsed if parsed and parsed.excerpt is excerpt else parse_log(excerpt, self._knowledge)
            )
        logs = [*self._parsed.values()]
        keys = zip(logs, find_anchors(logs), strict=True)
        self._observed = {key: self._observed.get(key) or observe_log(*key, self._knowledge) for key in keys}
        return rank_numbered_files([*self._observed.values()])

    def cut(self, logs: Sequence[SeenLog]) -> list[Attempt]:
        self._runs = {log: self._runs.get(log) or cut_log(log) for log in logs}
        return find_attempts(logs, {log.file: runs for log, runs in self._runs.items()})

    def diagnose(self, excerpts: Sequence[Excerpt], circumstances: Circumstances) -> Diagnosis:
        logs = self.observe(excerpts)
        attempts = self.cut(logs)
        number = len(attempts) if circumstances.attempt is None else circumstances.attempt
        if not 1 <= number <= len(attempts):
            raise InputError(
                Phrase(
                    "There is no attempt {attempt}: these logs hold {count}",
                    attempt=number,
                    count=len(attempts),
                )
            )
        decided = [
            decide(each, circumstances if each is attempts[-1] else Circumstances()) for each in attempts
        ]
        explained = [Explanation(*each) for each in decided]
        by_error = [gather_incidents(*each, attempt) for attempt, each in enumerate(decided, 1)]
        incidents = [list({id(each): each for each in found.values()}.values()) for found in by_error]
        (situation, _), explanation = decided[number - 1], explained[number - 1]
        census = situation.census
        first = by_error[number - 1].get(explanation.first_error) if explanation.first_error else None
        groups = group_stacks(incidents[number - 1], first)
        history = tuple(each.summary(attempt) for attempt, each in enumerate(explained, 1))
        verdict = replace(
            explanation.verdict(groups), attempt=number, attempts=len(attempts), history=history
        )
        unwritten = {log.file: range(1, 1) for log in logs if not log.is_side_file}
        shifts = {file: situation.clocks.shifts.get(node, 0) for file, node in census.attempt.nodes.items()}
        owners = self._owners([*(each.census for each, _ in decided), census])
        return Diagnosis(
            verdict=self._tempered(verdict, circumstances),
            incidents=tuple(each for found in incidents for each in found),
            first_incident=first,
            stack_groups=groups,
            owners=owners,
            sole_writers={
                log.file: owners.get((log.file, UNTAGGED, None), UNASSIGNED)
                for log in logs
                if log.place.one_process
            },
            attempt_lines=unwritten | {log.file: log.span for log in census.attempt.logs}
            if len(attempts) > 1
            else {},
            attempt_starts=_attempt_starts(attempts),
            attempt_results=tuple(each.result() for each in explained),
            job_ids=census.job_ids(),
            clock_shifts={file: round(shift * SECOND) for file, shift in shifts.items() if abs(shift) >= 1},
        )

    def _tempered(self, verdict: Verdict, circumstances: Circumstances) -> Verdict:
        """What has not been read could hold another answer."""
        slow = self._knowledge.slow_patterns()
        is_unread = circumstances.incomplete or circumstances.gaps or slow
        unread = [
            Phrase("Nothing from {source}, which could not be read", source=each)
            for each in circumstances.gaps
        ]
        return replace(
            verdict,
            confidence="medium" if is_unread and verdict.confidence == "high" else verdict.confidence,
            missing_evidence=(*unread, *verdict.missing_evidence),
            warnings=tuple(
                Phrase("The pattern {pattern} takes too long to run, and was left out", pattern=each)
                for each in slow
            ),
        )

    def _owners(self, censuses: Sequence[Census]) -> dict[tuple[str, Tag, int | None], Identity]:
        """Later censuses overrule earlier ones. Tags that proved to be mere text are their stream's."""
        owners = {key: identity for census in censuses for key, identity in census.owners.items()}
        for file, log in self._parsed.items():
            for tag, trusted in trusted_tags(log.excerpt.line_counts).items():
                stream = UNTAGGED if log.outline.place.one_process else trusted
                owners.setdefault((file, tag, None), owners.get((file, stream, None), UNASSIGNED))
        return owners


def _attempt_starts(attempts: Sequence[Attempt]) -> dict[str, dict[int, int]]:
    starts: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for number, attempt in enumerate(attempts[1:], 2):
        for log in attempt.logs:
            starts[log.file][log.span.start] = number
    return dict(starts)
