"""Word the hypotheses in which no rank failed."""

from ...base.durations import describe_duration
from ...base.phrases import Phrase
from ...parsers.events.signals import describe_signal, name_signal
from ..choose import Decision
from ..observe.errors import HEADLINE_WIDTH
from ..observe.model import Claim, Observation, SeenError
from ..propose.model import Situation
from .account import Account
from .wording import describe_all, gist, shorten, title

_MOST_OUTLIVED = 3


def tell_interruption(situation: Situation, decision: Decision) -> Account:
    signal, still = decision.hypothesis.seen, situation.still_seconds
    assert signal is not None
    how = _how(situation, signal)
    heard = [end.error for end in situation.ends_of("stop") if end.error]
    told = [signal.message] if isinstance(signal, Claim) else []
    printed = [each.event.summary for each in (signal, *heard[:1]) if isinstance(each, SeenError)]
    headline = Phrase("Stopped from outside: {how}", how=how)
    if still is not None:
        headline = Phrase(
            "Stopped from outside after standing still for {duration}: {how}",
            duration=describe_duration(still),
            how=how,
        )
    elif situation.warnings:
        headline = Phrase("Stopped from outside, after a warning that it never got past: {how}", how=how)
    if still is None and not situation.warnings:
        evidence = [
            signal.evidence(Phrase("Nothing had failed when the job was told to stop: {how}", how=how))
        ]
    else:
        evidence = [signal.evidence(Phrase("The job was told to stop: {how}", how=how))]
    apart = [
        end
        for end in situation.ends_of("stop")
        if end.error and end.site not in ("collective", "synchronising")
    ]
    if still is not None and apart and apart[0].error and 2 * len(apart) < len(heard):
        text = Phrase(
            "{who} was outside the collective that the others waited in",
            who=describe_all([end.process for end in apart]),
        )
        evidence.append(apart[0].error.evidence(text))
    return Account(
        headline=headline,
        kind="killed",
        summary="\n".join(dict.fromkeys([*told, *printed])),
        evidence=evidence,
        remark=Phrase("The job had made no step for {duration} by then.", duration=describe_duration(still))
        if still
        else "",
        trouble=signal.statement.trouble if isinstance(signal, Claim) else None,
    )


def _how(situation: Situation, signal: Observation) -> str:
    if isinstance(signal, SeenError):
        name = signal.event.signal or name_signal(signal.fields.get("signal"))
        return describe_signal(name) if name else title(signal)
    assert isinstance(signal, Claim)
    exits = (each.signal for each, _ in situation.job.exits if each.claim is signal)
    if name := next(exits, name_signal(signal.fields.get("signal"))):
        return describe_signal(name)
    if "reason" in signal.fields:
        return f"CANCELLED DUE TO {signal.fields['reason']}"
    return shorten(signal.words.strip(" *"), HEADLINE_WIDTH)


def tell_health(situation: Situation, decision: Decision) -> Account:
    word, census = decision.hypothesis.seen, situation.census
    outlived = [error for end in situation.job.ends for error in end.process.errors if error in end.outlived]
    evidence = [
        each.evidence(Phrase("The job outlived this error: {error}", error=gist(each)))
        for each in outlived[:_MOST_OUTLIVED]
    ]
    if word is None:
        is_empty = census.attempt.logs and not census.tracks
        return Account(
            headline=Phrase("No failure seen: the logs are empty") if is_empty else Phrase("No failure seen"),
            evidence=evidence,
        )
    text = Phrase("The script reports that it has finished")
    if situation.job.success:
        text = Phrase("The launcher reports that every worker ended well")
    return Account(
        headline=Phrase("The job finished with no failure"), evidence=[word.evidence(text), *evidence]
    )
