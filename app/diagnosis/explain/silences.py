"""Word the hypotheses in which the culprit says nothing: it went silent, is absent, or hangs."""

from ...base.durations import describe_duration
from ...base.phrases import Phrase
from ...base.verdict import Evidence
from ..choose import Decision
from ..identify.model import Process, ranks_of
from ..observe.errors import HEADLINE_WIDTH
from ..observe.model import Claim, Observation, SeenError, SeenStep
from ..propose.collectives import Call
from ..propose.hangs import main_frames
from ..propose.model import Situation
from ..propose.silence import has_stalled
from .account import Account
from .wording import describe_all, describe_stack, list_ranks, name_of, short_name, shorten, title

_FRAMES_SEARCHED = 12


def _summary(seen: Observation | None) -> str:
    if isinstance(seen, SeenError):
        return seen.event.summary
    return seen.line.message.strip()[:1000] if seen else ""


def tell_silence(situation: Situation, decision: Decision) -> Account:
    best, census = decision.hypothesis, situation.census
    assert best.seen is not None
    suspect, is_hang = best.suspect, has_stalled(situation)
    end = next((each for each in situation.job.ends if each.process is suspect), None)
    # One that was still there for its launcher to stop did not die.
    is_hang = is_hang or (end is not None and not end.is_quiet)
    reaction = best.seen.evidence(Phrase("The first reaction: {error}", error=_words(best.seen)))
    if suspect is None:
        who = describe_all(best.suspects)
        headline = Phrase("{who} printed no error, and one of them is the likely culprit", who=who)
        if len(best.suspects) == 1:
            headline = Phrase("{who} printed no error, but the culprit may not be in these logs", who=who)
        return Account(
            headline=headline,
            kind="hang" if is_hang else "exception",
            summary=_summary(best.seen),
            evidence=[reaction],
        )
    who, has_finished = name_of(suspect), end is not None and end.how == "finished"
    if end is None and census.has_rank_files and not situation.of_kind("waiting"):
        headline = Phrase(
            "The culprit is not in these logs; missing ranks: {ranks}", ranks=list_ranks(census.missing_ranks)
        )
    elif has_finished:
        headline = Phrase("{who} finished early, and its peers lost it", who=who)
    elif is_hang:
        headline = Phrase("{who} stalled, and its peers timed out waiting", who=who)
    else:
        headline = Phrase("{who} went silent first, and printed no error", who=who)
    last = (
        end.error.evidence(Phrase("{who} was still alive when its peers gave up", who=who))
        if end and end.error
        else _last_line(suspect)
    )
    pointer = _singles_out(best.pointer, who) if best.pointer else None
    return Account(
        headline=headline,
        kind="exit" if has_finished else "hang" if is_hang else "killed",
        summary=_summary(best.seen),
        evidence=[*filter(None, [last, pointer])] or [reaction],
        remark=Phrase("The error shown is another process's reaction."),
    )


def _words(seen: Observation) -> str:
    return title(seen) if isinstance(seen, SeenError) else shorten(seen.line.message, HEADLINE_WIDTH)


def _singles_out(pointer: Observation, who: str) -> Evidence:
    if isinstance(pointer, SeenStep):
        return pointer.evidence(
            Phrase("{who} is behind the others, at step {step}", who=who, step=pointer.step.number)
        )
    return pointer.evidence(Phrase("{who} is the peer that a victim names", who=who))


def _last_line(process: Process) -> Evidence | None:
    text, step = Phrase("{who} writes nothing after this line", who=name_of(process)), process.last_step
    own = [track for track in process.tracks if step is None or track.origin == step.origin]
    if own:
        return Evidence(text=text, file=own[0].origin.file, line=own[0].numbers[-1])
    return step.evidence(text) if step else None


def tell_absence(situation: Situation, decision: Decision) -> Account:
    seen, census = decision.hypothesis.seen, situation.census
    assert seen is not None
    is_hang, error = has_stalled(situation), _words(seen)
    victims = [end.process for end in situation.ends_of("timeout", "waiting")]
    all_waited = is_hang and len(ranks_of(victims)) >= (census.stated_world or census.world + 1)
    peer = seen.signature.peer if isinstance(seen, SeenError) and seen.signature else None
    if situation.is_incomplete:
        headline = Phrase("No cause in the part read so far: {error}", error=error)
    elif all_waited:
        headline = Phrase(
            "All {count} ranks timed out together, which points at the network or a device",
            count=census.world,
        )
    elif census.missing_ranks and census.has_rank_files:
        headline = Phrase(
            "The culprit is not in these logs; missing ranks: {ranks}", ranks=list_ranks(census.missing_ranks)
        )
    elif not isinstance(seen, SeenError):
        headline = Phrase("A collective timed out, but the rank that waited is not in these logs")
    else:
        headline = Phrase("The culprit is not in these logs: {error}", error=error)
    remark = (
        Phrase("The order among these ranks is unproven.")
        if len(situation.ends_of("lost peer", "timeout")) > 1
        else ""
    )
    if peer:
        remark = Phrase(
            "The order is unproven, and the likely culprit, a {peer}, is not in these logs.", peer=peer
        )
    return Account(
        headline=headline,
        kind="hang"
        if is_hang
        else "killed"
        if situation.is_incomplete and isinstance(seen, SeenError) and seen.event.signal
        else "exception",
        summary=_summary(seen),
        evidence=[seen.evidence(Phrase("The victim that says most: {error}", error=error))],
        remark=remark,
        trouble="network" if all_waited else None,
    )


def tell_lag(situation: Situation, decision: Decision) -> Account:
    best, comparison = decision.hypothesis, situation.collectives
    assert best.pointer is not None and best.suspect is not None
    who = describe_all(best.suspects or [best.suspect])
    awaited = comparison.awaited if comparison.awaited and comparison.awaited.claim is best.pointer else None
    if awaited is None:
        headline = Phrase("{who} did not join the collective that the others wait in", who=who)
        return Account(
            headline=headline, summary=_summary(best.seen), evidence=[best.pointer.evidence(headline)]
        )
    own = [call for call in comparison.latest if call.process is best.suspect and call.group == awaited.group]
    evidence = [
        call.claim.evidence(
            Phrase("{who} got only as far as {call}", who=name_of(call.process), call=_describe_call(call))
        )
        for call in own
    ]
    evidence.append(
        awaited.claim.evidence(
            Phrase("{who} is waiting in {place}", who=name_of(awaited.process), place=_describe_call(awaited))
        )
    )
    headline = Phrase("{who} stalled: the others wait in {call}", who=who, call=_describe_call(awaited))
    return Account(headline=headline, summary=_summary(best.seen), evidence=evidence)


def _describe_call(call: Call) -> str:
    return Phrase(
        "{operation} #{number}", operation=call.operation or Phrase("collective"), number=call.sequence
    )


def tell_mismatch(situation: Situation, decision: Decision) -> Account:
    calls = situation.collectives.differing
    odd, usual = calls[0], next(call for call in reversed(calls) if call.shape != calls[0].shape)
    who = describe_all([call.process for call in calls if call.shape == odd.shape])
    if odd.operation != usual.operation:
        headline = Phrase(
            "The collectives differ: {who} called {call}, the rest {other}",
            who=who,
            call=_describe_call(odd),
            other=usual.operation,
        )
    else:
        headline = Phrase(
            "The collectives differ: {who} called {call} with size {size}, the rest with {other}",
            who=who,
            call=_describe_call(odd),
            size=shorten(odd.sizes or "", HEADLINE_WIDTH // 3),
            other=shorten(usual.sizes or "", HEADLINE_WIDTH // 3),
        )
    return Account(
        headline=headline,
        summary="\n".join(_summary(call.claim) for call in (odd, usual)),
        evidence=[
            call.claim.evidence(
                Phrase("{who} called {call}", who=name_of(call.process), call=_describe_call(call))
            )
            for call in (odd, usual)
        ],
        remark=Phrase("The ranks took different paths through the code."),
        trouble="code",
    )


def tell_stacks(situation: Situation, decision: Decision) -> Account:
    best = decision.hypothesis
    assert best.clue and isinstance(best.seen, SeenError)
    dump, dumps = best.seen, {end.dump: end for end in best.clue.ends if end.dump}
    odd = (best.suspects or [best.suspect]) if best.pointer and best.suspect else []
    # Of the odd process's threads, those that no other process has say most.
    common = {
        stack.shown[:1] and stack.shown[0].symbol
        for each, end in dumps.items()
        if end.process not in odd
        for stack in each.event.stacks
    }
    stacks = [
        stack for stack in dump.event.stacks if odd and stack.shown and stack.shown[0].symbol not in common
    ] or dump.event.stacks[:1]
    stacks.sort(
        key=lambda stack: any("join" in frame.symbol for frame in stack.frames[: _FRAMES_SEARCHED // 2])
    )
    place, inner = short_name(describe_stack(stacks[0], 1)), stacks[0].frames[:_FRAMES_SEARCHED]
    waits_for_data = len(dumps) == 1 and any(
        "Reader" in each.symbol or "dataloader" in each.location.lower() for each in inner
    )
    headline = Phrase("Hung, not crashed: waiting in {place}", place=place)
    if best.pointer:
        headline = Phrase("{who} hangs in {place}, unlike the others", who=describe_all(odd), place=place)
    elif waits_for_data:
        headline = Phrase("Hung waiting for data, not crashed: in {place}", place=place)
    elif len(dumps) > 1 and (
        len(set(map(main_frames, dumps))) == 1 or all(each.site == "collective" for each in dumps)
    ):
        headline = Phrase("All {count} dumped processes wait in {place}", count=len(dumps), place=place)
    text = Phrase(
        "{who} is waiting in {place}", who=name_of(dumps[dump].process), place=describe_stack(stacks[0])
    )
    evidence = [
        Evidence(text=text, file=dump.origin.file, line=(stacks[0].shown or stacks[0].frames)[0].lines[0])
    ]
    if isinstance(peer := best.pointer, SeenError):
        text = Phrase(
            "{who} is waiting in {place}",
            who=name_of(dumps[peer].process),
            place=describe_stack(peer.event.stacks[0]),
        )
        evidence.append(peer.evidence(text))
    summary = "\n".join(describe_stack(stack, 4) for stack in stacks[:3])
    return Account(
        headline=headline, summary=summary, evidence=evidence, trouble="data" if waits_for_data else None
    )


def tell_behind(situation: Situation, decision: Decision) -> Account:
    best = decision.hypothesis
    assert isinstance(best.seen, SeenStep) and best.suspect is not None
    steps = filter(None, (end.process.last_step for end in situation.job.members))
    front = max(steps, key=lambda each: each.step.position)
    who = describe_all(best.suspects or [best.suspect])
    headline = Phrase(
        "{who} stopped at step {step}, while the others went on", who=who, step=best.seen.step.number
    )
    evidence = [
        _singles_out(best.seen, name_of(best.suspect)),
        front.evidence(Phrase("The others have reached step {step}", step=front.step.number)),
    ]
    return Account(
        headline=headline, summary=_summary(best.seen), evidence=evidence, step=best.seen.step.number
    )


def tell_retries(situation: Situation, decision: Decision) -> Account:
    best = decision.hypothesis
    assert best.clue and isinstance(best.seen, Claim)
    return Account(
        headline=Phrase("Stuck at start-up, waiting for peers"),
        summary="\n".join(dict.fromkeys(map(_summary, best.clue.seen))),
        evidence=[best.seen.evidence(Phrase("The log ends in retries to reach a peer"))],
        trouble="network",
    )


def tell_stall(situation: Situation, decision: Decision) -> Account:
    return Account(
        # No time in it, so that the headline does not change while the stall lasts.
        headline=Phrase("Stalled: the logs have been still for far longer than is usual for this run"),
        summary=Phrase(
            "No new line for {duration}", duration=describe_duration(situation.stalled_seconds or 0)
        ),
    )
