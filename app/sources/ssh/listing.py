"""Ask a host which files a path stands for."""

import calendar
import posixpath
import re
import time
from collections.abc import Iterator
from typing import NamedTuple

from ...config.knowledge import launcher_file
from .link import Link

_PATH_START = b".//./"
_DETAILS = re.compile(rb" *(\d+) +-\S+ +\d+ +\d+ +\d+ +(\d+) +(\w{3}) +(\d+) +(?:(\d+):(\d+)|(\d+)) +")
_MONTHS = b"Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_DAY_SECONDS = 86_400
_TROUBLE = re.compile(r"^(?!.*lost\+found).*(?:Permission denied|not found|output error|can't cd|[Uu]sage:)")
"""Files that vanish while they are listed, and links that lead nowhere, are no trouble."""


class RemoteFile(NamedTuple):
    inode: int
    size: int
    modified: int
    """To the minute at best, which is all that `ls` tells everywhere."""


class Survey(NamedTuple):
    kind: str
    """`folder`, `file`, or empty if the path is neither."""
    entries: dict[bytes, RemoteFile]
    """By their path on the host."""
    problem: str | None
    """Why some files may be missing."""


def survey(link: Link, root: bytes) -> Survey:
    """List all that is not hidden in a folder, or a file with its rotations and its companion."""
    kind = link.ask(("kind", root)).decode(errors="replace")
    folder, linked = root, set()
    if kind == "folder":
        linked = {name.removesuffix(b"\n") for name in link.ask(("links", root)).split(_PATH_START)[1:]}
        listing = link.ask(("files", root))
    elif kind == "file":
        folder, name = posixpath.split(root)
        listing = link.ask(("family", folder, name, companion_of(name) or name))
    else:
        return Survey("", {}, None)
    found = dict(_parse(listing))
    if linked:
        found = _without_second_names(found, linked)
    problem = next((line for line in link.errors.splitlines() if _TROUBLE.search(line)), None)
    problem = problem and problem.replace(_PATH_START.decode(), "")
    return Survey(kind, {posixpath.join(folder, name): entry for name, entry in found.items()}, problem)


def companion_of(name: bytes) -> bytes | None:
    """The name of the file beside this one that says which rank it is."""
    known = launcher_file(name.decode(errors="replace"))
    return known.companion.encode() if known and known.companion else None


def _parse(listing: bytes) -> Iterator[tuple[bytes, RemoteFile]]:
    details, *pieces = listing.split(_PATH_START)
    for piece in pieces:
        name, _, next_details = piece.rpartition(b"\n")
        if (found := _DETAILS.fullmatch(details)) and found[3] in _MONTHS:
            inode, size, month, *rest = found.groups(b"0")
            yield name, RemoteFile(int(inode), int(size), _date(_MONTHS.index(month) + 1, *map(int, rest)))
        details = next_details


def _date(month: int, day: int, hour: int, minute: int, year: int) -> int:
    """Seconds since 1970. `ls` leaves out the year of the last six months."""
    this_year = time.gmtime().tm_year
    years = [year] if year else [this_year + 1, this_year, this_year - 1]
    dates = [calendar.timegm((each, month, day, hour, minute, 0)) for each in years]
    return next((date for date in dates if date < time.time() + _DAY_SECONDS), dates[-1])


def _without_second_names(found: dict[bytes, RemoteFile], linked: set[bytes]) -> dict[bytes, RemoteFile]:
    """Drop links to files that are listed too, such as glog's `app.INFO`."""

    def through_link(name: bytes) -> bool:
        return bool(name) and (name in linked or through_link(name.rpartition(b"/")[0].rstrip(b"/")))

    kept = {name: entry for name, entry in found.items() if not through_link(name)}
    inodes = {entry.inode for entry in kept.values()}
    for name in sorted(found.keys() - kept.keys()):
        if found[name].inode not in inodes:
            inodes.add(found[name].inode)
            kept[name] = found[name]
    return kept
