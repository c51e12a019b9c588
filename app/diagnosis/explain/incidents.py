"""Gather errors into incidents, and equal stacks into groups."""

from collections.abc import Iterator, Sequence

from ...base.verdict import ROLES, Role
from ...parsers.stacks.model import Stack
from ...parsers.stacks.symbols import UNKNOWN
from ..choose import Decision
from ..end.model import ProcessEnd
from ..identify.model import LAUNCHER
from ..model import UNASSIGNED, Identity, Incident, StackGroup
from ..observe.model import SeenError
from ..propose.model import Situation
from .wording import describe_stack, gist

_MOST_GROUPS_COMPARED = 200
_LINES_BETWEEN_REPEATS = 50
_ROLES_BY_WORDS: dict[str | None, Role] = {
    "victim": "victim",
    "either": "victim",
    "stopped": "stopped",
    "interrupted": "stopped",
    "harmless": "fine",
}


def gather_incidents(situation: Situation, decision: Decision, attempt: int) -> dict[SeenError, Incident]:
    """By each of their errors."""
    incidents: dict[SeenError, Incident] = {}
    is_ok = decision.hypothesis.outcome == "ok"
    never_passed = {(each.origin, each.first) for each in situation.warnings if not is_ok}
    for end in situation.job.ends:
        for parts in _episodes(end):
            lead = end.error if end.error and end.error in parts else parts[0]
            role = _role(lead, end, decision.roles[end.process])
            if role == "fine" and (lead.origin, lead.first) in never_passed:
                role = "victim"
            incidents |= dict.fromkeys(parts, _incident(parts, lead, end.process.identity, role, attempt))
    for error, owner in situation.census.echoes:
        role = (
            decision.roles[owner] if owner and owner.errors else _ROLES_BY_WORDS.get(error.meaning, "cause")
        )
        identity, role = owner.identity if owner else UNASSIGNED, "fine" if situation.job.success else role
        incidents[error] = _incident([error], error, identity, role, attempt, is_echo=True)
    for error in situation.census.relays:
        incidents[error] = _incident([error], error, LAUNCHER, "fine", attempt)
    return incidents


def _role(error: SeenError, end: ProcessEnd, role_of_process: Role) -> Role:
    if error in end.outlived:
        return "fine"
    if error.is_dump or (error is end.error and role_of_process != "silent"):
        return role_of_process
    return _ROLES_BY_WORDS.get(
        error.meaning, role_of_process if role_of_process in ("victim", "stopped") else "cause"
    )


def _episodes(end: ProcessEnd) -> Iterator[list[SeenError]]:
    """An error, its repeats and the abort that it leads to are one."""
    parts: list[SeenError] = []
    for error in end.process.errors:
        if parts and not (
            _goes_on(parts[-1], error) and (error in end.outlived) == (parts[-1] in end.outlived)
        ):
            yield parts
            parts = []
        parts.append(error)
    if parts:
        yield parts


def _goes_on(last: SeenError, error: SeenError) -> bool:
    event = error.event
    aborts = (
        event.signal in ("SIGABRT", None)
        and event.form in ("signal", "abort")
        and last.event.form not in ("signal", "dump")
    )
    repeats = (
        event.form == "line"
        and error.signature is last.signature
        and error.first - last.last < _LINES_BETWEEN_REPEATS
    )
    return (aborts or repeats) and error.origin.file == last.origin.file


def _incident(
    parts: Sequence[SeenError],
    lead: SeenError,
    identity: Identity,
    role: Role,
    attempt: int,
    is_echo: bool = False,
) -> Incident:
    events = [part.event for part in parts]
    lines = [line for event in events for line in event.lines]
    return Incident(
        identity=identity,
        file=lead.origin.file,
        line=lead.line.number,
        lines=tuple(sorted({line.number for line in lines})),
        kind=lead.kind,
        role=role,
        summary=lead.event.summary or (describe_stack(lead.event.stacks[0]) if lead.is_dump else gist(lead)),
        text="\n".join(line.message for line in lines),
        signal=next((event.signal for event in events if event.signal), None),
        stacks=tuple(stack for event in events for stack in event.stacks if stack.segments),
        attempt=attempt,
        is_echo=is_echo,
    )


def _key(stack: Stack) -> str:
    """Addresses differ between processes, and paths between hosts."""
    if stack.language == "python":
        names = [f"{frame.symbol}:{frame.location.rpartition('/')[2]}" for frame in stack.frames]
    else:
        names = [frame.symbol for frame in stack.frames]
    return "\n" + "\n".join(names) + "\n"


def group_stacks(incidents: Sequence[Incident], first: Incident | None) -> tuple[StackGroup, ...]:
    """A stack whose ends are cut off joins the fuller one that holds it. The suspect's come first."""
    members: dict[str, list[tuple[Stack, Incident]]] = {}
    for incident in sorted(incidents, key=lambda each: each is not first):
        if not incident.is_echo and incident.identity != LAUNCHER:
            for stack in incident.stacks:
                members.setdefault(_key(stack), []).append((stack, incident))
    fullest = sorted(members, key=len, reverse=True)[:_MOST_GROUPS_COMPARED]
    for key in fullest:
        stack, incident = members[key][0]
        may_be_cut = stack.language == "native" and incident.kind != "hang" and incident is not first
        if may_be_cut and sum(frame.symbol != UNKNOWN for frame in stack.frames) >= 2:
            whole = next(
                (other for other in fullest if other in members and other != key and key in other), None
            )
            if whole is not None and members[whole][0][1].role == incident.role:
                members[whole] += members.pop(key)
    groups = [
        StackGroup(pairs[0][0], tuple({id(incident): incident for _, incident in pairs}.values()))
        for pairs in members.values()
    ]
    groups.sort(key=lambda group: (group.incidents[0] is not first, ROLES.index(group.incidents[0].role)))
    return tuple(groups)
