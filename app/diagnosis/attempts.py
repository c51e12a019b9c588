"""Line up the lives of all files into attempts of the whole job."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from posixpath import dirname

from .places import Environment
from .times import DAY, zone_part
from .tracks import Life

_SEPARATE_SECONDS = 600
"""A start-up this long after everything else fell silent begins another run."""
_SLACK_SECONDS = 5
_LINGERING_SECONDS = 120


@dataclass(eq=False)
class _Round:
    """One attempt on one node."""

    lives: list[Life] = field(default_factory=list)
    files: dict[str, Life] = field(default_factory=dict)
    start: float = math.inf
    end: float = -math.inf

    def add(self, life: Life) -> None:
        self.lives.append(life)
        self.files[life.file] = life
        self.start = min(self.start, math.inf if life.start is None else life.start)
        self.end = max(self.end, -math.inf if life.last_time is None else life.last_time)


def find_nodes(files: Mapping[str, Sequence[Life]]) -> dict[str, str]:
    """Name each file's node. A console belongs with the workers' files in or under its folder."""
    folders = {lives[0].place.folder for lives in files.values() if lives[0].place.of_launcher}
    under: defaultdict[str, list[str]] = defaultdict(list)
    for folder in folders:
        above = folder
        while above and above != dirname(above):
            above = dirname(above)
            under[above].append(folder)
    nodes = {}
    for file, lives in files.items():
        place = lives[0].place
        near = [place.folder] if place.folder in folders else under.get(place.folder) or list(folders)[:2]
        if len(near) == 1:
            nodes[file] = near[0]
        else:
            nodes[file] = file if any(life.has_launcher for life in lives) else place.host or ""
    return nodes


def line_up(
    files: Mapping[str, Sequence[Life]],
    nodes: Mapping[str, str],
    environments: Mapping[str, Sequence[Environment]],
) -> list[list[Life]]:
    """Oldest first. Nodes are lined up from their last attempts, since their clocks may differ."""
    by_node: defaultdict[str, list[Sequence[Life]]] = defaultdict(list)
    for file, lives in files.items():
        by_node[nodes[file]].append(lives)
    chains = [_rounds_of_node(each, environments.get(node, ())) for node, each in by_node.items()]
    attempts: list[list[Life]] = []
    for era in _eras(chains):
        depth = max(map(len, era))
        attempts += [
            [life for chain in era if back <= len(chain) for life in chain[-back].lives]
            for back in range(depth, 0, -1)
        ]
    return attempts or [[]]


def _eras(chains: list[list[_Round]]) -> list[list[list[_Round]]]:
    """Folders of one job overlap in time, give or take a zone. Others hold earlier launches."""
    eras: list[list[list[_Round]]] = [[]]
    start, end = math.inf, -math.inf
    for chain in sorted(
        (each for each in chains if each[-1].start < math.inf), key=lambda each: each[-1].start
    ):
        gap = chain[-1].start - end
        sure = any(life.shows_start_up or life.place.restart is not None for life in chain[-1].lives)
        if (
            eras[-1]
            and sure
            and gap > _SEPARATE_SECONDS
            and (gap > DAY or not zone_part(chain[-1].start - start))
        ):
            eras.append([])
        if not eras[-1]:
            start = chain[-1].start
        eras[-1].append(chain)
        end = max(end, chain[-1].end)
    eras[-1] += [chain for chain in chains if chain[-1].start == math.inf]
    return [era for era in eras if era]


def _rounds_of_node(files: list[Sequence[Life]], environments: Sequence[Environment]) -> list[_Round]:
    restarts = sorted({lives[0].place.restart for lives in files if lives[0].place.restart is not None})
    if restarts:
        rounds = {restart: _Round() for restart in restarts}
        for lives in files:
            for back, life in enumerate(reversed(lives), 1):
                restart = life.place.restart
                rounds[restarts[-min(back, len(restarts))] if restart is None else restart].add(life)
        return list(rounds.values())
    zone = max(
        (track.zone for lives in files for life in lives for track in life.tracks if track.zone is not None),
        default=None,
    )
    found = _rounds_by_time(files, zone)
    _make_room_for_untimed(found, files)
    placed = {id(life): number for number, each in enumerate(found) for life in each.lives}
    for lives in files:
        limit = len(found) - 1
        for life in reversed(lives):
            if id(life) not in placed:
                placed[id(life)] = _round_of_untimed(life, found, max(limit, 0), zone)
                found[placed[id(life)]].add(life)
            limit = placed[id(life)] - 1
    _move_long_lived(found, [lives[-1] for lives in files], placed, zone)
    _move_stale(found, environments)
    return [each for each in found if each.lives]


def _make_room_for_untimed(rounds: list[_Round], files: list[Sequence[Life]]) -> None:
    """A run that dies at once may print no time at all, yet it is a run."""
    numbers = {id(life): number for number, each in enumerate(rounds) for life in each.lives}
    before = after = 0
    for lives in files:
        timed = [(at, numbers[id(life)]) for at, life in enumerate(lives) if id(life) in numbers]
        if timed:
            before = max(before, timed[0][0] - timed[0][1])
            after = max(after, len(lives) - timed[-1][0] + timed[-1][1] - len(rounds))
    before = max(before, max(map(len, files)) - len(rounds) - after)
    rounds[:] = [*(_Round() for _ in range(before)), *rounds, *(_Round() for _ in range(after))]


def _rounds_by_time(files: list[Sequence[Life]], zone: float | None) -> list[_Round]:
    order: list[tuple[float, int, Life]] = []
    for lives in files:
        floor = -math.inf
        for life in lives:
            if life.start is not None:
                floor = max(floor, life.start)
                order.append((floor, len(order), life))
    rounds = [_Round()]
    for start, _, life in sorted(order):
        current = rounds[-1]
        if earlier := current.files.get(life.file):
            rounds[-1:] = _split(current, start, earlier.last_time or start)
        elif current.lives and life.shows_start_up and start - current.end > _SEPARATE_SECONDS:
            one_clock = life.place.of_launcher and all(each.place.of_launcher for each in current.lives)
            if one_clock or not zone_part(start - current.start):
                rounds.append(_Round())
        elif zone is not None and _was_over(current, life, start - zone):
            rounds.append(_Round())
        rounds[-1].add(life)
    return rounds


def _was_over(current: _Round, life: Life, epoch: float) -> bool:
    """Whether signals had ended every worker of the round well before this one announced itself."""
    ends = (each.last_epoch if each.place.of_launcher and each.has_banner else None for each in current.lives)
    return (
        life.has_banner
        and bool(current.lives)
        and all(end is not None and end + _LINGERING_SECONDS < epoch for end in ends)
    )


def _split(current: _Round, start: float, earlier_end: float) -> list[_Round]:
    """Files that only the new attempt has may have begun just before the one that revealed it."""
    old, new = _Round(), _Round()
    for life in current.lives:
        began = life.start or 0
        (new if began > earlier_end and start - began < began - current.start else old).add(life)
    return [old, new]


def _round_of_untimed(life: Life, rounds: list[_Round], limit: int, zone: float | None) -> int:
    """The latest round that had begun by the time that this life ended, if that time is known."""
    time = life.last_time
    if time is None and life.last_epoch is not None:
        time = life.last_epoch + (14 * 3600 if zone is None else zone)
    number = limit
    while time is not None and number > 0 and time + _SLACK_SECONDS < rounds[number].start < math.inf:
        number -= 1
    return number


def _move_long_lived(
    rounds: list[_Round], lasts: list[Life], placed: dict[int, int], zone: float | None
) -> None:
    """A file that goes on after the last start is of the last attempt, even if it shows no new start."""
    moved = set()
    for life in lasts:
        end = life.last_time or -math.inf
        if life.last_epoch is not None and zone is not None:
            end = max(end, life.last_epoch + zone)
        one_clock = life.place.of_launcher or life.has_launcher
        if one_clock and placed[id(life)] < len(rounds) - 1 and end > rounds[-1].start + 1:
            moved.add(life)
            rounds[-1].lives.append(life)
    for each in rounds[:-1]:
        each.lives = [life for life in each.lives if life not in moved]


def _move_stale(rounds: list[_Round], environments: Sequence[Environment]) -> None:
    """Files of an older and larger run lie beyond the size that the latest first worker was given."""
    lives = rounds[-1].lives
    sizes = [each.local_size for each in environments if each.local_rank == 0]
    sizes += [life.stated_world for life in lives if life.place.local_rank == 0]
    size = next(filter(None, sizes), math.inf)
    stale = [life for life in lives if (life.place.local_rank or 0) >= size]
    if len(rounds) > 1:
        stale += _died_unnoticed(_without(lives, stale))
    if stale:
        rounds[-1].lives = _without(lives, stale)
        if len(rounds) == 1:
            rounds.insert(0, _Round())
        rounds[-2].lives += stale


def _without(lives: list[Life], others: list[Life]) -> list[Life]:
    left_out = set(others)
    return [life for life in lives if life not in left_out]


def _died_unnoticed(lives: list[Life]) -> list[Life]:
    """Workers that died before their banners had no part in a run that trained on undisturbed."""
    early = [
        life for life in lives if life.place.local_rank and life.start is None and not life.shows_start_up
    ]
    rest = [track for life in _without(lives, early) for track in life.tracks]
    trained = any(life.has_banner for life in lives) and any(track.progress for track in rest)
    disturbed = any(
        track.launcher or any(event.handling == "uncaught" for event in track.events) for track in rest
    )
    return (
        [life for life in early if any(track.events for track in life.tracks)]
        if trained and not disturbed
        else []
    )
