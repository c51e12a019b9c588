"""Which notes a run gets, and in what order."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..parsers.stacks.model import Frame
from .matching import Matcher, RuleHit
from .model import Note, NoteMatch, Rule
from .patterns import frame_fits
from .sites import Bearing, MatchSites

_ROLE_ORDER = ("cause", "victim", "harmless")


class _Candidate(NamedTuple):
    """A note that matches, with the rule and the place where it matches best."""

    match: NoteMatch
    rule: Rule
    hit: RuleHit
    is_at_first_failure: bool
    """Not only on a rank that failed as early."""

    @property
    def note(self) -> Note:
        return self.match.note

    @property
    def is_about_first_failure(self) -> bool:
        is_near = self.is_at_first_failure and self.hit.site.bearing == Bearing.FIRST_FAILURE
        return is_near and self.note.role != "harmless"

    def order(self) -> tuple[object, ...]:
        note, hit = self.note, self.hit
        length = sum(len(text) for text, *_ in hit.said) + sum(len(each.symbol) for each in hit.frames)
        specific = (not self.is_at_first_failure, -_conditions(self.rule), not hit.is_in_summary, -length)
        return _ROLE_ORDER.index(note.role), hit.site.bearing, note.shipped, *specific, note.id


def match_notes(notes: Iterable[Note], matcher: Matcher) -> tuple[NoteMatch, ...]:
    """Match and rank: causes first, then what is nearer the first failure, the team's, and the specific."""
    found = [candidate for note in notes if (candidate := _match(note, matcher))]
    found = [each for each in found if not _is_unrelated(each, found)]
    found.sort(key=_Candidate.order)
    explaining = [each for each in found if each.is_about_first_failure]
    best = next(
        (each for each in explaining if not each.note.fallback), explaining[0] if explaining else None
    )
    return _apply_outranks([each.match for each in found if each is best or not each.note.fallback])


def _match(note: Note, matcher: Matcher) -> _Candidate | None:
    first = matcher.sites.first
    hits = [(rule, hit) for rule in note.rules for hit in matcher.find(rule, note.role)]
    if note.fallback:
        hits = [
            (rule, hit) for rule, hit in hits if hit.site is first and (hit.is_in_summary or not hit.said)
        ]
    if not hits:
        return None
    rule, best = min(
        hits, key=lambda pair: (pair[1].site.bearing, -_conditions(pair[0]), pair[1].site is not first)
    )
    frame_lines = dict.fromkeys(_frame_lines(note, [hit for _, hit in hits]))
    said = [(file, line) for _, hit in hits for _, file, line in hit.said if file and line]
    ranks = {hit.site.identity.rank for _, hit in hits}
    match = NoteMatch(
        note=note,
        reasons=tuple(matcher.explain(rule, best)),
        lines=tuple(dict.fromkeys([*said, *frame_lines])),
        frame_lines=tuple(frame_lines),
        ranks=tuple(sorted(rank for rank in ranks if rank is not None)),
        explains_verdict=_explains(note, best, matcher.sites),
    )
    is_at_first = best.site.summary is None or any(hit.site is first for _, hit in hits)
    return _Candidate(match, rule, best, is_at_first)


def _is_unrelated(candidate: _Candidate, found: Sequence[_Candidate]) -> bool:
    """Is it a shipped cause, seen only in a line before an error that another note accounts for?

    The job got past that line, unless the note says that it leads to the other, by outranking it.
    """
    note = candidate.note
    if note.role != "cause" or not note.shipped or candidate.rule.outcome or candidate.hit.site.summary:
        return False
    ended_by = {each.note.id for each in found if each.rule.fatal and each.hit.is_in_summary}
    return bool(ended_by) and ended_by.isdisjoint((note.id, *note.outranks))


def _explains(note: Note, hit: RuleHit, sites: MatchSites) -> bool:
    bearing, verdict = hit.site.bearing, sites.verdict
    if note.fallback:
        return False
    if note.role == "harmless":
        # Ctrl+C is no fault, and is still the answer.
        return all(rule.outcome and {"ok", "failed"}.isdisjoint(rule.outcome) for rule in note.rules)
    if verdict.outcome != "failed" or verdict.first_failure is None:
        return True
    if note.role == "cause":
        return bearing != Bearing.OTHER_CAUSE
    if hit.site.stopped and not hit.frames:
        return False
    # Of a rank that stalled or vanished, its victims are all that there is to go by.
    is_silent = verdict.first_failure.kind == "hang" or (
        verdict.first_failure.kind == "killed" and not sites.diagnosis.first_incident
    )
    return is_silent or (bearing == Bearing.FIRST_FAILURE and sites.diagnosis.first_incident is not None)


def _conditions(rule: Rule) -> int:
    others = (rule.message, rule.also, rule.signal, rule.context, rule.missing, rule.versions, rule.at_end)
    return len(rule.frames) + sum(map(bool, others))


def _frame_lines(note: Note, hits: Sequence[RuleHit]) -> Iterator[tuple[str, int]]:
    linked: dict[tuple[str, str], bool] = {}

    def is_linked(frame: Frame) -> bool:
        key = frame.symbol, frame.location
        if key not in linked:
            linked[key] = any(frame_fits(source, frame) for source in note.link_frames)
        return linked[key]

    for hit in hits:
        stacks = hit.site.stacks if note.link_frames else ()
        named = [frame for stack in stacks for frame in stack.frames if is_linked(frame)]
        yield from ((hit.site.file, min(frame.lines)) for frame in (*hit.frames, *named) if frame.lines)


def _apply_outranks(matches: list[NoteMatch]) -> tuple[NoteMatch, ...]:
    """Move each note in front of those that it names, but only a cause's passes a cause's."""
    for match in list(matches):
        note = match.note
        for place, other in enumerate(matches[: matches.index(match)]):
            passed = matches[place : matches.index(match)]
            allowed = note.role == "cause" or all(each.note.role != "cause" for each in passed)
            if other.note.id in note.outranks and allowed:
                matches.remove(match)
                matches.insert(place, match)
                break
    return tuple(matches)
