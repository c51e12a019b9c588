"""Gather events into incidents, and equal stacks into groups."""

from collections.abc import Iterator, Sequence

from ..base.verdict import Role
from ..parsers.events.model import Event
from ..parsers.stacks.model import Stack
from ..parsers.stacks.symbols import UNKNOWN
from .case import Case
from .model import UNASSIGNED, Identity, Incident, StackGroup
from .processes import Process, Sighting
from .roles import kind_of, role_of
from .wording import describe_stack, gist

LAUNCHER = Identity(label="launcher")
_MOST_GROUPS_COMPARED = 200


def gather_incidents(case: Case, attempt: int) -> dict[Event, Incident]:
    """By each of their events."""
    incidents: dict[Event, Incident] = {}

    def add(
        parts: Sequence[Sighting], lead: Event, identity: Identity, role: Role, is_echo: bool = False
    ) -> None:
        incident = _incident(parts, lead, identity, role, attempt, is_echo)
        incidents.update((part.event, incident) for part in parts)

    for process in case.processes:
        for parts in _episodes(process):
            leads = process.lead is not None and process.lead in parts
            lead = process.lead.event if process.lead and leads else parts[0].event
            add(
                parts,
                lead,
                process.identity,
                process.role if leads and process.role != "silent" else _role(lead, process),
            )
    for sighting, owner in case.attribution.echoes:
        role = role_of(sighting.event) if owner is None or owner.lead is None else owner.role
        add(
            [sighting],
            sighting.event,
            owner.identity if owner else UNASSIGNED,
            "fine" if case.succeeded else role,
            True,
        )
    for sighting in case.attribution.of_launchers:
        add([sighting], sighting.event, LAUNCHER, "fine")
    return incidents


def _role(event: Event, process: Process) -> Role:
    if event in process.outlived:
        return "fine"
    if event.form == "dump" or (role_of(event) == "cause" and process.role in ("victim", "stopped")):
        return process.role
    return role_of(event)


def _episodes(process: Process) -> Iterator[list[Sighting]]:
    """An error, its repeats and the abort that it leads to are one."""
    parts: list[Sighting] = []
    for sighting in process.sightings:
        event, last = sighting.event, parts[-1].event if parts else None
        if last is not None:
            aborts = (
                event.signal in ("SIGABRT", None)
                and event.form in ("signal", "abort")
                and last.form not in ("signal", "dump")
            )
            repeats = (
                event.form == "line" and event.signature is last.signature and event.first - last.last < 50
            )
            alike = (event in process.outlived) == (last in process.outlived)
            if not ((aborts or repeats) and alike and sighting.track.file == parts[-1].track.file):
                yield parts
                parts = []
        parts.append(sighting)
    if parts:
        yield parts


def _incident(
    parts: Sequence[Sighting], lead: Event, identity: Identity, role: Role, attempt: int, is_echo: bool
) -> Incident:
    lines = [line for part in parts for line in part.event.lines]
    return Incident(
        identity=identity,
        file=parts[0].track.file,
        line=lead.anchor.number,
        lines=tuple(sorted({line.number for line in lines})),
        kind=kind_of(lead),
        role=role,
        summary=lead.summary or (describe_stack(lead.stacks[0]) if lead.form == "dump" else gist(lead)),
        text="\n".join(line.message for line in lines),
        signal=next((part.event.signal for part in parts if part.event.signal), None),
        stacks=tuple(stack for part in parts for stack in part.event.stacks if stack.segments),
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
    order = {"cause": 0, "silent": 1, "victim": 2, "stopped": 3, "fine": 4}
    return tuple(
        sorted(groups, key=lambda group: (group.incidents[0] is not first, order[group.incidents[0].role]))
    )
