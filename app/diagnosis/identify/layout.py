"""How a job is laid out: the node of each stream, the world size, and each node's first rank."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ...base.errors import InputError
from ...base.ranges import parse_ranges
from ...parsers.events.model import read_field
from ..cut.attempts import Attempt
from ..observe.model import Claim, Origin, SeenLog, Track

LARGEST_WORLD = 100_000
_WEIGHT_OF_LATEST_START = 100
"""Side files of higher local ranks may be left from an older run; that of local rank 0 is not."""


@dataclass(frozen=True, kw_only=True)
class JobLayout:
    nodes: Mapping[Origin, str]
    around_launchers: frozenset[Origin]
    """The streams whose tag numbers nodes, since `srun` or `mpirun` started a launcher."""
    largest_group: int | None
    stated_world: int | None
    first_ranks: Mapping[str, int]
    guessed_nodes: frozenset[str]

    def global_rank(self, claim: Claim) -> int | None:
        return _global_rank(claim, self.largest_group)


def find_layout(attempt: Attempt) -> JobLayout:
    launchers = {_without_channel(track.origin) for _, track in attempt.tracks if track.node_launcher}
    around = frozenset(
        track.origin for _, track in attempt.tracks if _without_channel(track.origin) in launchers
    )
    nodes = _find_nodes(attempt, around)
    largest = max(_stated_sizes(attempt), default=None)
    world = largest or _launched_workers(attempt) or max(_stated_sizes(attempt, weak=True), default=None)
    first_ranks, guessed = _first_ranks(attempt, nodes, largest)
    return JobLayout(
        nodes=nodes,
        around_launchers=around,
        largest_group=largest,
        stated_world=world if world and world <= LARGEST_WORLD else None,
        first_ranks=first_ranks,
        guessed_nodes=guessed,
    )


def read_ranks(listed: str) -> list[int]:
    """From `0-2,5`."""
    try:
        return [rank for rank in sorted(parse_ranges(listed.strip(" ,"))) if rank < LARGEST_WORLD]
    except InputError:
        return []


def _without_channel(origin: Origin) -> Origin:
    return origin if origin.tag.channel is None else Origin(origin.file, origin.tag._replace(channel=None))


def _find_nodes(attempt: Attempt, around_launchers: frozenset[Origin]) -> dict[Origin, str]:
    hosts: defaultdict[str, set[str]] = defaultdict(set)
    for log, track in attempt.tracks:
        hosts[attempt.nodes[log.file]].update(filter(None, [track.origin.tag.host]))
    folders = {attempt.nodes[log.file] for log in attempt.logs if log.place.of_launcher}
    nodes = {}
    for log, track in attempt.tracks:
        node, tag = attempt.nodes[log.file], track.origin.tag
        # A launcher's folder is one node, whatever a wrapper calls its only host.
        if tag.host and (node not in folders or len(hosts[node]) > 1):
            node = tag.host
        elif tag.rank is not None and track.origin in around_launchers and not log.place.one_process:
            node = f"{node}#{tag.rank}"
        nodes[track.origin] = node
    return nodes


def _global_rank(claim: Claim, largest_group: int | None) -> int | None:
    """NCCL numbers the ranks of each communicator; only the largest one's are global."""
    rank = claim.number("rank") if claim.number("world") in (None, largest_group) else None
    return rank if rank is not None and rank < LARGEST_WORLD else None


def _stated_sizes(attempt: Attempt, weak: bool = False) -> Iterator[int]:
    for log in attempt.side_files:
        if log.variables.get("local_rank", "0") == "0" and (world := read_field(log.variables, "world")):
            yield world
    claims = [claim for log in attempt.logs for claim in log.claims if claim.statement.weak == weak]
    for claim in claims:
        if world := claim.number("world"):
            yield world
        elif (peers := claim.number("peers")) is not None:
            yield peers + 1
        elif per_rank := (claim.number("device_batch") or 0) * (claim.number("accumulation") or 0):
            yield (claim.number("total_batch") or 0) // per_rank
    for listed in {claim.fields.get("ranks", "") for claim in claims if claim.says == "members"}:
        yield max(read_ranks(listed), default=0) + 1


def _launched_workers(attempt: Attempt) -> int:
    """A launcher's count of its workers includes parameter servers, which are no ranks."""
    if any(log.place.label for log in attempt.logs):
        return 0
    sizes = [size for _, track in attempt.tracks if (size := _first_number(track, "local_size"))]
    nodes = max((_first_number(track, "nodes") for _, track in attempt.tracks), default=0)
    return sum(sizes) if len(sizes) >= nodes else max(sizes, default=0) * nodes


def _first_number(track: Track, name: str) -> int:
    return next(filter(None, (claim.number(name) for claim in track.claims)), 0)


def _first_ranks(
    attempt: Attempt, nodes: Mapping[Origin, str], largest_group: int | None
) -> tuple[dict[str, int], frozenset[str]]:
    """Every line that gives a rank beside a local rank votes. Also returns the nodes that are guessed."""
    votes: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for log in attempt.side_files:
        rank, local_rank = read_field(log.variables, "rank"), read_field(log.variables, "local_rank")
        if rank is not None and local_rank is not None:
            votes[log.place.folder][rank - local_rank] += 1 if local_rank else _WEIGHT_OF_LATEST_START
    numbered = {attempt.nodes[log.file] for log in attempt.logs if log.place.local_rank is not None}
    for log, track in attempt.tracks:
        votes[nodes[track.origin]].update(_votes_of(log, track, largest_group))
        if track.node_launcher or track.origin.tag.local_rank is not None:
            numbered.add(nodes[track.origin])
    firsts = {node: counts.most_common(1)[0][0] for node, counts in votes.items() if counts}
    firsts = {node: first for node, first in firsts.items() if first >= 0}
    # Nodes that their files' names number are taken to be of one size.
    size = max((log.place.local_rank or 0 for log in attempt.logs), default=0) + 1
    guesses = {
        log.place.folder: log.place.node_rank * size
        for log in attempt.logs
        if log.place.node_rank is not None
    }
    guessed = {node for node, first in guesses.items() if first and node not in firsts}
    if len(numbered) == 1 and not numbered & (firsts.keys() | guesses.keys()):
        guesses = dict.fromkeys(numbered, 0)
        guessed = numbered if any(_first_number(track, "nodes") > 1 for _, track in attempt.tracks) else set()
    return guesses | firsts, frozenset(guessed)


def _votes_of(log: SeenLog, track: Track, largest_group: int | None) -> Iterator[int]:
    own = track.origin.tag.local_rank if log.place.local_rank is None else log.place.local_rank
    if own is not None:
        tagged = {line.prefix.tag.rank for line in track.lines if not line.prefix.tag.ambiguous}
        stated = [_global_rank(claim, largest_group) for claim in track.claims]
        yield from (rank - own for rank in (*tagged, *stated) if rank is not None)
    for claim in track.claims:
        rank, local_rank, node_rank = map(claim.number, ("rank", "local_rank", "node_rank"))
        if rank is not None and local_rank is not None:
            yield rank - local_rank
        elif node_rank == 0 and (claim.launcher or own == 0):
            yield 0
        elif node_rank and (size := claim.number("local_size")):
            yield node_rank * size
