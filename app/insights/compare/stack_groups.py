"""The judged attempt's stacks, as a list in which the odd one out comes first."""

from typing import NamedTuple

from ...base.phrases import Phrase
from ...base.ranges import describe_ranges
from ...base.verdict import ROLES, Role
from ...diagnosis.model import Diagnosis, Incident, StackGroup
from ...parsers.stacks.model import Stack

_PIDS_NAMED = 4


class ListedStack(NamedTuple):
    stack: Stack
    printed_by: Incident
    """Whose lines the frames are."""
    who: str
    size: int
    """How many ranks, or else processes, have it."""
    members: tuple[Incident, ...]
    """One for each of those."""

    @property
    def by_role(self) -> dict[Role, list[Incident]]:
        """The most suspect first. A cause and its victims may well have been in the same call."""
        found = {role: [each for each in self.members if each.role == role] for role in ROLES}
        return {role: members for role, members in found.items() if members}


def who_is(incident: Incident) -> str:
    identity = incident.identity
    if identity.rank is not None:
        return Phrase("Rank {rank}", rank=identity.rank)
    if identity.pid is not None:
        return identity.label or Phrase("PID {pid}", pid=identity.pid)
    return identity.label or Phrase("Unknown rank")


def _listed(group: StackGroup) -> ListedStack:
    by_owner: dict[object, Incident] = {}
    for incident in sorted(group.incidents, key=lambda each: each.is_echo):
        identity = incident.identity
        key = identity.rank if identity.rank is not None else (identity.label, identity.pid)
        by_owner.setdefault(key, incident)
    members = sorted(by_owner.values(), key=lambda each: (each.identity.rank is None, each.identity.rank))
    ranks = [each.identity.rank for each in members if each.identity.rank is not None]
    pids = [each.identity.pid for each in members if each.identity.pid is not None]
    if len(members) == 1:
        who = who_is(members[0])
    elif len(ranks) == len(members):
        who = Phrase("Ranks {ranks}", ranks=describe_ranges(ranks))
    elif ranks:
        who = Phrase(
            "Ranks {ranks} and {count} more", ranks=describe_ranges(ranks), count=len(members) - len(ranks)
        )
    elif len(members) == len(pids) <= _PIDS_NAMED:
        who = Phrase("PIDs {pids}", pids=", ".join(map(str, pids)))
    else:
        who = Phrase("{count} processes", count=len(members))
    return ListedStack(group.stack, group.incidents[0], who, len(members), tuple(members))


def list_stacks(diagnosis: Diagnosis) -> list[ListedStack]:
    """The smallest group first; among equals, the most suspect."""
    listed = [_listed(group) for group in diagnosis.stack_groups if group.incidents]
    return sorted(listed, key=lambda each: (each.size, ROLES.index(next(iter(each.by_role)))))
