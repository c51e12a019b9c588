"""Find a process by whatever a line calls it, while the table of processes is being drawn up."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...base.phrases import Phrase
from ..model import Identity
from ..observe.model import Claim, SeenError, SeenStep, Track
from .layout import LARGEST_WORLD
from .model import Exit, Process


@dataclass(eq=False, kw_only=True)
class Draft:
    """A process of which more may yet be learned."""

    node: str
    rank: int | None = None
    pid: int | None = None
    host: str | None = None
    label: str | None = None
    device: str | None = None
    bus_id: str | None = None
    inferred: set[str] = field(default_factory=set)
    may_be_several: bool = False
    tracks: list[Track] = field(default_factory=list)
    errors: list[SeenError] = field(default_factory=list)
    steps: list[SeenStep] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    exit: Exit | None = None
    told_to_stop: Claim | None = None

    @property
    def is_loose(self) -> bool:
        """It stands only for the lines of a shared stream that name no rank."""
        return self.rank is None and self.label is None and not self.tracks

    @property
    def identity(self) -> Identity:
        return Identity(self.rank, self.pid, self.host, self.label, frozenset(self.inferred))

    def learn(self, fields: Mapping[str, str]) -> None:
        """Take the host, device and bus that a line gives for it. The first word stands."""
        self.host = self.host or fields.get("host")
        self.device = self.device or fields.get("device")
        self.bus_id = self.bus_id or bus_id_of(fields)

    def freeze(self) -> Process:
        return Process(
            identity=self.identity,
            node=self.node,
            device=self.device,
            bus_id=self.bus_id,
            tracks=self.tracks,
            may_be_several=self.may_be_several,
            errors=self.errors,
            steps=self.steps,
            claims=self.claims,
            exit=self.exit,
            told_to_stop=self.told_to_stop,
        )


def bus_id_of(fields: Mapping[str, str]) -> str | None:
    """The PCI address as the kernel writes it, `3b:00`, also from NCCL's `3b000`."""
    bus = fields.get("bus", "").lower()
    if not bus or ":" in bus:
        return bus or None
    digits = bus.zfill(5)[-5:]
    return f"{digits[:2]}:{digits[2:4]}"


class Directory:
    def __init__(self, first_ranks: Mapping[str, int], guessed_nodes: frozenset[str]) -> None:
        """`first_ranks` give the global rank of each node's local rank 0, which for some is a guess."""
        self.first_ranks = first_ranks
        self.drafts: dict[Draft, None] = {}
        self._guessed_nodes = guessed_nodes
        self._by_name: dict[object, Draft] = {}
        self._by_id: defaultdict[int, dict[Draft, None]] = defaultdict(dict)
        self._by_id_and_node: defaultdict[tuple[int, str], dict[Draft, None]] = defaultdict(dict)

    def add(self, node: str) -> Draft:
        draft = Draft(node=node)
        self.drafts[draft] = None
        return draft

    def merge(self, loose: Draft, into: Draft, inferred: bool = False) -> None:
        """For one that has turned out to be another."""
        del self.drafts[loose]
        into.errors += loose.errors
        into.device = into.device or loose.device
        if loose.pid is not None:
            self._by_id[loose.pid].pop(loose, None)
            self._by_id_and_node[loose.pid, loose.node].pop(loose, None)
            self.set_pid(into, loose.pid, inferred)

    def by_rank(self, node: str, rank: int) -> Draft:
        if not 0 <= rank < LARGEST_WORLD:
            # It is some other number, and would make the world that large.
            return self.by_label(node, Phrase("Rank {rank}", rank=rank))
        if rank not in self._by_name:
            self._by_name[rank] = self.add(node)
            self._by_name[rank].rank = rank
        return self._by_name[rank]

    def by_label(self, node: str, label: str) -> Draft:
        if (node, label) not in self._by_name:
            self._by_name[node, label] = self.add(node)
            self._by_name[node, label].label = label
        return self._by_name[node, label]

    def by_local_rank(self, node: str, local_rank: int) -> Draft:
        """A local rank is never passed off as a global one: where that is unknown, it is a label."""
        if node in self.first_ranks:
            draft = self.by_rank(node, self.first_ranks[node] + local_rank)
            if node in self._guessed_nodes:
                draft.inferred.add("rank")
            return draft
        if node:
            return self.by_label(node, Phrase("{node}, local rank {rank}", node=node, rank=local_rank))
        return self.by_label(node, Phrase("Local rank {rank}", rank=local_rank))

    def by_guess(self, node: str, rank: int) -> Draft:
        """For a number that is the rank only by habit."""
        draft = self.by_rank(node, rank)
        if not draft.tracks:
            draft.inferred.add("rank")
        return draft

    def by_id(self, node: str, number: int | None) -> Draft | None:
        """By PID or thread id. Ids repeat between hosts."""
        if number is None:
            return None
        known = self._by_id_and_node.get((number, node)) or self._by_id.get(number, {})
        return next(iter(known)) if len(known) == 1 else None

    def by_pid(self, node: str, pid: int) -> Draft:
        draft = self.by_id(node, pid)
        if draft is None:
            draft = self.add(node)
            self.set_pid(draft, pid)
        return draft

    def set_pid(self, draft: Draft, pid: int, inferred: bool = False) -> None:
        if draft.pid is None or (not inferred and "pid" in draft.inferred):
            draft.pid = pid
            (draft.inferred.add if inferred else draft.inferred.discard)("pid")
        self.link(draft, pid)

    def link(self, draft: Draft, number: int) -> None:
        """Note that this PID or thread id is the process's."""
        self._by_id[number][draft] = None
        self._by_id_and_node[number, draft.node][draft] = None
