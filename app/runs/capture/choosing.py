"""Decide which of a machine's processes are a run's ranks."""

from collections.abc import Mapping, Sequence

from ..snapshot import Snapshot
from .machines import RANK_VARIABLES, ProcessFacts


def choose_ranks(
    snapshot: Snapshot, roots: Sequence[str], processes: Sequence[ProcessFacts]
) -> dict[int, int | None]:
    """By PID, the rank of each Python process to dump; None where no process tells its rank."""
    logs = _logs_by_path(snapshot, roots, {path for each in processes for path in each.writes})
    members = [each for each in _members(processes, set(logs), snapshot.diagnosis.job_ids) if each.is_python]
    ranks = _ranks(snapshot, members, logs)
    if not ranks:
        return dict.fromkeys(each.pid for each in members)
    # A rank's data loaders are its children, and have its variables and its files.
    parents = {each.pid: each.parent for each in members}
    return {pid: rank for pid, rank in ranks.items() if ranks.get(parents[pid] or 0) != rank}


def _logs_by_path(snapshot: Snapshot, roots: Sequence[str], open_paths: set[str]) -> dict[str, str]:
    """The name of each log that is open. A name may begin with its host or its root's folder."""
    names: dict[str, str] = {}
    for log in snapshot.logs:
        parts = log.name.split("/")
        names |= {"/".join(parts[start:]): log.name for start in range(len(parts))}
    found = {}
    for root in roots:
        for path in open_paths:
            below = path.rpartition("/")[2] if path == root else path.removeprefix(f"{root}/")
            if below in names and (path == root or below != path):
                found[path] = names[below]
    return found


def _members(processes: Sequence[ProcessFacts], logs: set[str], job_ids: Sequence[str]) -> list[ProcessFacts]:
    """Those that write a log, also through a pipe, or are in its Slurm job; and their descendants."""
    writers = [each for each in processes if each.writes & logs]
    pipes = {each.standard_input for each in writers if (each.standard_input or "").startswith("pipe:")}
    pids = {each.pid for each in writers}
    pids |= {
        each.pid for each in processes if each.writes & pipes or each.variables.get("SLURM_JOB_ID") in job_ids
    }
    while children := {each.pid for each in processes if each.parent in pids} - pids:
        pids |= children
    return [each for each in processes if each.pid in pids]


def _ranks(snapshot: Snapshot, members: Sequence[ProcessFacts], logs: Mapping[str, str]) -> dict[int, int]:
    """By a launcher's variable; or else by a PID that the logs state, or a log of one rank's own."""
    for name in RANK_VARIABLES:
        if ranks := {each.pid: int(each.variables[name]) for each in members if name in each.variables}:
            return ranks
    stated = {pid: each.rank for each in snapshot.verdict.ranks for pid in each.pids}
    ranks_of_log: dict[str, set[int | None]] = {}
    for (file, _, _), owner in snapshot.diagnosis.owners.items():
        ranks_of_log.setdefault(file, set()).add(owner.rank)
    ranks = {}
    for each in members:
        written = {rank for path in each.writes for rank in ranks_of_log.get(logs.get(path, ""), ())} - {None}
        rank = stated.get(each.pid, written.pop() if len(written) == 1 else None)
        if rank is not None:
            ranks[each.pid] = rank
    return ranks
