"""The user's word on what is one job, which counts for more than the logs'."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from posixpath import commonpath

from .clues import JobLog
from .job import name_of
from .parts import Part


def join_parts(names: Collection[str], parts: list[Part]) -> list[Part]:
    chosen = [part for part in parts if name_of(part) in names]
    if len(chosen) < 2:
        return parts
    joined = chosen[0].copy()
    for part in chosen[1:]:
        joined.take(part)
    joined.unclear = []
    return [joined, *(part for part in parts if part not in chosen)]


def split_part(name: str, parts: list[Part]) -> list[Part]:
    return [piece for part in parts for piece in (pieces_of(part.logs) if name_of(part) == name else [part])]


def common_folder(logs: Sequence[JobLog]) -> str:
    """The deepest folder that holds them all: empty, or ending in a slash."""
    shared = commonpath([log.folder for log in logs]) if logs else ""
    return f"{shared}/" if shared else ""


def pieces_of(logs: Sequence[JobLog]) -> list[Part]:
    """A part for each folder and each log at the top of these logs."""
    folder = common_folder(logs)
    pieces: dict[str, list[JobLog]] = defaultdict(list)
    for log in logs:
        child, slash, _ = log.name[len(folder) :].partition("/")
        pieces[child + slash if slash else log.stem].append(log)
    return [
        Part(folder + piece[:-1] if piece.endswith("/") else own[0].name, own)
        for piece, own in pieces.items()
    ]
