"""What a file's name, and the launcher's environment files, say about who wrote it."""

import re
from dataclasses import dataclass
from posixpath import basename, dirname

from ..parsers.lines.excerpt import Excerpt

_PADDLE = re.compile(r"(worker|server|heter)log\.(\d{1,6})(?:\.txt|\.log)?|\w+\.[a-z]{6}\.(\d{1,6})\.log")
_TORCHRUN = re.compile(r"(?:(.*)/)?attempt_(\d{1,6})/(\d{1,6})/(?:stdout\.log|stderr\.log|error\.json)")
_OPEN_MPI = re.compile(
    r"(?:^|/)rank\.(\d{1,6})/std(?:out|err)$|@\d+\.(\d{1,6})\.(?:out|err)$|[a-z]\.1\.(\d{1,6})$"
)
_GLOG = re.compile(r"[^.]+\.(.+)\.[^.]+\.log\.(?:INFO|WARNING|ERROR|FATAL)\.\d{8}-\d{6}\.(\d{1,10})")
_RANKED = re.compile(r"(?i)(?<![a-z])(local.?)?rank[._-]?(\d{1,6})(?!\d)")
_ENVIRONMENT = re.compile(r"envlog\.(\d{1,6})|backup_env\.\d{1,6}\.json")
_NOT_A_LOG = re.compile(r"envlog\.init\.\d+|endpoints\.log|.+\.gpu\.log|filtered_std(?:out|err)\.log")
_SETTING = re.compile(
    r'\s*"?(PADDLE_(?:TRAINER_ID|TRAINERS_NUM|LOCAL_RANK|RANK_IN_NODE|LOCAL_SIZE))(?:=|": ")(\d{1,7})\b'
)


@dataclass(frozen=True, kw_only=True)
class Place:
    folder: str
    """Of a launcher's files, the one that holds all of a node's."""
    local_rank: int | None = None
    rank: int | None = None
    pid: int | None = None
    host: str | None = None
    label: str | None = None
    restart: int | None = None
    """torchrun's count, from the name of a folder."""
    is_log: bool = True

    @property
    def of_launcher(self) -> bool:
        return self.local_rank is not None or self.label is not None

    @property
    def one_process(self) -> bool:
        return self.of_launcher or self.rank is not None or self.pid is not None


def place_of(excerpt: Excerpt) -> Place:
    folder, name, host = dirname(excerpt.file), basename(excerpt.file), excerpt.host
    if found := _PADDLE.fullmatch(name):
        if found[1] in ("server", "heter"):
            return Place(folder=folder, host=host, label=f"{found[1]} {int(found[2])}")
        return Place(folder=folder, host=host, local_rank=int(found[2] or found[3]))
    if found := _TORCHRUN.fullmatch(excerpt.file):
        return Place(folder=found[1] or "", host=host, restart=int(found[2]), local_rank=int(found[3]))
    if found := _GLOG.fullmatch(name):
        return Place(folder=folder, host=found[1], pid=int(found[2]))
    if found := _OPEN_MPI.search(excerpt.file):
        return Place(folder="", host=host, rank=int(found[1] or found[2] or found[3]))
    dumps_environment = bool(excerpt.lines) and excerpt.lines[0].body.startswith("environ({")
    if _ENVIRONMENT.fullmatch(name) or _NOT_A_LOG.fullmatch(name) or dumps_environment:
        return Place(folder=folder, host=host, is_log=False)
    if found := _RANKED.search(name):
        if found[1]:
            return Place(folder=folder, host=host, local_rank=int(found[2]))
        return Place(folder=folder, host=host, rank=int(found[2]))
    return Place(folder=folder, host=host)


@dataclass(frozen=True)
class Environment:
    """Of one worker, at its latest start."""

    local_rank: int
    rank: int
    world: int | None
    local_size: int | None


def read_environment(excerpt: Excerpt) -> Environment | None:
    if not _ENVIRONMENT.fullmatch(basename(excerpt.file)):
        return None
    settings = {found[1]: int(found[2]) for line in excerpt.lines if (found := _SETTING.match(line.body))}
    local_rank = settings.get("PADDLE_LOCAL_RANK", settings.get("PADDLE_RANK_IN_NODE"))
    if local_rank is None or "PADDLE_TRAINER_ID" not in settings:
        return None
    rank, world = settings["PADDLE_TRAINER_ID"], settings.get("PADDLE_TRAINERS_NUM")
    return Environment(local_rank, rank, world, settings.get("PADDLE_LOCAL_SIZE"))
