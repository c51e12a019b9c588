"""Turn a decision into the verdict on one attempt."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from ...base.verdict import (
    AttemptSummary,
    Ending,
    Failure,
    LastCollective,
    RankState,
    StackSummary,
    Verdict,
)
from ...parsers.lines.clock import describe_stamp
from ..choose import Decision
from ..end.model import ProcessEnd
from ..identify.directory import bus_id_of
from ..model import AttemptResult, StackGroup
from ..observe.model import Claim, Observation, SeenError
from ..propose.model import HypothesisName, Situation
from . import failures, no_culprit, silences
from .account import Account
from .context import last_step_before, missing_evidence, with_context
from .wording import time_of

_MOST_STACKS = 50
_TELLERS: Mapping[HypothesisName, Callable[[Situation, Decision], Account]] = {
    "own error": failures.tell_own_error,
    "nan": failures.tell_nan,
    "killed": failures.tell_exit,
    "unexplained exit": failures.tell_exit,
    "machine fault": failures.tell_fault,
    "went silent": silences.tell_silence,
    "culprit absent": silences.tell_absence,
    "lags": silences.tell_lag,
    "collectives differ": silences.tell_mismatch,
    "odd stack": silences.tell_stacks,
    "fell behind": silences.tell_behind,
    "stuck at start": silences.tell_retries,
    "stalled": silences.tell_stall,
    "stopped from outside": no_culprit.tell_interruption,
    "healthy": no_culprit.tell_health,
}


class Explanation:
    """One attempt's decision in words."""

    def __init__(self, situation: Situation, decision: Decision) -> None:
        self._situation, self._decision, self._best = situation, decision, decision.hypothesis
        self._account = with_context(_TELLERS[self._best.name](situation, decision), situation, decision)
        self._end = next((end for end in situation.job.ends if end.process is self._best.suspect), None)
        seen, suspect = self._best.seen, self._best.suspect
        is_its_own = isinstance(seen, SeenError) and (suspect is None or seen in suspect.errors)
        self.first_error = seen if is_its_own and isinstance(seen, SeenError) else None
        """The error behind the first failure, if the suspect printed one."""
        self._failure = None if self._best.outcome == "ok" else self._describe_failure()

    def verdict(self, groups: Sequence[StackGroup]) -> Verdict:
        situation, decision, account = self._situation, self._decision, self._account
        tied = sorted({each.rank for each in decision.tied if each.rank is not None})
        return Verdict(
            outcome=self._best.outcome,
            headline=account.headline,
            confidence=decision.confidence,
            first_failure=self._failure,
            tied_ranks=tuple(tied) if len(tied) > 1 else (),
            evidence=tuple(dict.fromkeys(account.evidence)),
            ranks=tuple(self._ranks()),
            stacks=tuple(map(_summarise, groups[:_MOST_STACKS])),
            explanation=account.remark,
            trouble=account.trouble,
            finished=self._is_over(),
            world_size=situation.census.world or None,
            missing_evidence=tuple(missing_evidence(account, situation, decision)),
            collectives=tuple(
                sorted(self._collectives(), key=lambda each: (len(each.group), each.group, each.rank))
            ),
        )

    def summary(self, attempt: int) -> AttemptSummary:
        census = self._situation.census
        timed = [
            (time, line.prefix.stamp)
            for track in census.tracks.values()
            for places in (range(len(track.lines)), range(len(track.lines) - 1, -1, -1))
            for time, line in [
                next(((track.times[at], track.lines[at]) for at in places if track.times[at]), (None, None))
            ]
            if time and line and line.prefix.stamp
        ]
        timed.sort(key=lambda pair: pair[0])
        steps = [step.step for process in census.processes if (step := process.last_step)]
        return AttemptSummary(
            attempt=attempt,
            outcome=self._best.outcome,
            headline=self._account.headline,
            started=describe_stamp(timed[0][1]) if timed else None,
            ended=describe_stamp(timed[-1][1]) if timed else None,
            last_step=max(steps, key=lambda step: step.position).number if steps else None,
        )

    def result(self) -> AttemptResult:
        census, seen, suspect = self._situation.census, self._best.seen, self._best.suspect
        failed = [
            process for process, role in self._decision.roles.items() if role == "cause" or process is suspect
        ]
        faults = [
            each
            for each in census.claims("fault")
            if each is seen or census.struck.get(each, each) is suspect
        ]
        return AttemptResult(
            failure=self._failure,
            trouble=self._account.trouble,
            is_own_error=self._best.name == "own error",
            bus_id=next(
                filter(None, (bus_id_of(each.fields) for each in faults)), suspect.bus_id if suspect else None
            ),
            failed_hosts=tuple(sorted({host for each in failed if (host := each.identity.host)})),
            lines={log.file: log.span for log in census.attempt.logs},
        )

    def _describe_failure(self) -> Failure:
        account, suspect, seen = self._account, self._best.suspect, self._best.seen
        where, error = next(iter(account.evidence), None), self.first_error if suspect else None
        step = last_step_before(self._situation, self._decision) if suspect and account.step is None else None
        of_the_machine = seen.fields if isinstance(seen, Claim) and seen.says in ("fault", "exit") else {}
        host = of_the_machine.get("host") or (
            seen.origin.tag.host if seen and self._best.name == "machine fault" else None
        )
        frames = (
            each.frame
            for each in (error, self._end and self._end.sequel, self._end and self._end.dump)
            if each
        )
        return Failure(
            kind=account.kind,
            summary=account.summary,
            rank=suspect.rank if suspect else None,
            pid=suspect.identity.pid if suspect else None,
            tid=error.event.tid if error else None,
            host=(suspect.identity.host if suspect else None) or host,
            time=next(filter(None, map(time_of, self._witnesses())), None),
            step=step.step.number if step else account.step,
            file=where.file if where else None,
            line=where.line if where else None,
            device=(error.fields.get("device") if error else None) or (suspect.device if suspect else None),
            frame=next(filter(None, frames), None),
        )

    def _witnesses(self) -> Iterator[Observation]:
        """What can give the failure's time: its own line, and then the launcher's and the peers' words."""
        situation, end, seen = self._situation, self._end, self._best.seen
        exits = [each.claim for each, process in situation.job.exits if process is self._best.suspect]
        # A launcher's report is written after the time that it gives.
        stated = [each for each in exits if "time" in each.fields]
        yield from stated if seen in exits else []
        yield from [seen] if seen else []
        if end is not None:
            yield from (each for each in end.process.errors if each not in end.outlived)
        yield from (*stated, *exits)
        yield from sorted(
            situation.census.claims("stop", "exit", "signalled", "end"), key=lambda each: each.when.earliest
        )
        reactions = [
            each
            for clue in situation.of_kind("lost peer", "timeout", "stop")
            for each in clue.seen
            if each.is_timed
        ]
        yield from sorted(reactions, key=lambda each: situation.clocks.when(each).earliest)

    def _ranks(self) -> Iterator[RankState]:
        ends, suspect = self._situation.job.ends, self._best.suspect
        listed = [end for end in ends if not end.process.is_anonymous]
        listed = (
            listed
            or [end for end in ends if end.process is suspect]
            or [end for end in ends[:1] if end.process.tracks or end.error]
        )
        if suspect is not None and self._end is None:
            listed = [*listed, ProcessEnd(process=suspect, how="unseen")]
        for end in sorted(
            listed,
            key=lambda each: (
                each.process.rank is None,
                each.process.rank or 0,
                each.process.identity.pid or 0,
            ),
        ):
            rank, pid, host, label, _ = end.process.identity
            yield RankState(
                rank=rank,
                role=self._decision.roles[end.process],
                pids=(pid,) if pid else (),
                host=host,
                label=label,
                ending=self._ending(end),
                device=end.process.device,
            )

    def _ending(self, end: ProcessEnd) -> Ending:
        """A process that has not ended by its own lines runs on only if the job does."""
        if end.how != "running" or self._best.name == "nan":
            return end.how
        if self._best.outcome == "ok":
            return "finished" if self._best.seen and not end.process.steps else "running"
        return (
            "running"
            if self._best.name == "fell behind"
            and end.process not in (self._best.suspect, *self._best.suspects)
            else "quiet"
        )

    def _is_over(self) -> bool:
        """Whether the logs show that nothing more will come."""
        census, job = self._situation.census, self._situation.job
        cancelled = any("job" in each.fields for each in census.claims("signalled"))
        launcher_died = any(each.event.form == "traceback" and each.is_uncaught for each in census.relays)
        if job.success or job.bad_exits or census.claims("end") or cancelled or launcher_died:
            return True
        if (self._best.outcome, self._best.ceiling) == ("ok", "high") and not census.lacks_rank_files:
            return True
        if self._best.outcome == "hung" or any(
            each.node_launcher and each.node_launcher.echoes for each in census.tracks.values()
        ):
            return False
        ends = job.members or [end for end in job.ends if end.process.tracks or end.error]
        is_dead = self._best.name == "went silent" and self._account.kind != "hang"
        if any(end.error and not end.error.is_uncaught for end in ends):
            return False  # The process may go on yet.
        return bool(ends) and all(
            end.how not in ("running", "unseen") or (is_dead and end is self._end) for end in ends
        )

    def _collectives(self) -> Iterator[LastCollective]:
        comparison = self._situation.collectives
        odd = {*comparison.behind, *comparison.strays} if self._best.outcome != "ok" else set()
        for call in comparison.latest:
            if call.process.rank is not None:
                yield LastCollective(
                    rank=call.process.rank,
                    group=call.group,
                    sequence=call.sequence,
                    operation=call.operation,
                    sizes=call.sizes,
                    state="finished" if call.is_finished else "waiting",
                    odd=call.process in odd,
                    file=call.claim.origin.file,
                    line=call.claim.first,
                )


def _summarise(group: StackGroup) -> StackSummary:
    identities = [incident.identity for incident in group.incidents]
    return StackSummary(
        ranks=tuple(sorted({each.rank for each in identities if each.rank is not None})),
        pids=tuple(sorted({each.pid for each in identities if each.pid is not None})),
        frames_total=len(group.stack.frames),
        frames_shown=tuple(frame.symbol for frame in group.stack.shown),
    )
