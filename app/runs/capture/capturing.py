"""Run `py-spy dump` on the ranks of a stuck run, and keep what it prints in our data folder."""

import os
import re
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from ...base.durations import describe_duration
from ...base.errors import InputError
from ...base.folders import data_folder
from ...base.phrases import Phrase
from ...progress.observing import Observer
from ...progress.silence import longest_pause
from ...sources.ssh.addresses import is_address, parse_addresses
from ...sources.ssh.link import LinkError
from ..snapshot import Snapshot
from .choosing import choose_ranks
from .machines import NO_PY_SPY, open_machine

_HOSTS_AT_ONCE = 8
_SHORTEST_STILL_SECONDS, _LONGEST_STILL_SECONDS = 5.0, 60.0


class Capture(NamedTuple):
    folder: Path
    """Open it beside the run's own paths, as one job, and the verdict names the odd rank."""
    warnings: tuple[str, ...]


class _Harvest(NamedTuple):
    dumps: dict[str, str]
    """By file name."""
    problems: list[str]


def can_capture(snapshot: Snapshot) -> bool:
    """The run may have living processes on a machine that we can ask."""
    verdict = snapshot.verdict
    return not verdict.finished and verdict.progress.state != "finished" and bool(_roots_by_host(snapshot))


def capture_stacks(snapshot: Snapshot) -> Capture:
    """Dump every rank that can be found, or raise InputError. Never call it on a view's thread."""
    _require_stuck(snapshot)
    hosts = _roots_by_host(snapshot)
    if not hosts:
        raise InputError(Phrase("Stacks can be captured only on Linux, here or on a host opened over ssh"))
    with ThreadPoolExecutor(_HOSTS_AT_ONCE, "capture") as pool:
        harvests = list(pool.map(lambda host: _harvest(snapshot, host, hosts[host]), hosts))
    dumps = {name: text for each in harvests for name, text in each.dumps.items()}
    problems = tuple(dict.fromkeys(problem for each in harvests for problem in each.problems))
    if not dumps:
        raise InputError(problems[0])
    return Capture(_keep(dumps, snapshot.verdict.progress.last_modified), problems)


def _require_stuck(snapshot: Snapshot) -> None:
    """The stacks of a job that moves differ by chance, and would be read as a hang."""
    verdict = snapshot.verdict
    if verdict.finished or verdict.progress.state == "finished":
        raise InputError(Phrase("No stacks were captured: the job is over"))
    if verdict.outcome != "ok" or verdict.progress.last_modified is None:
        return
    age = max(0.0, time.time() - verdict.progress.last_modified)
    pause = longest_pause(Observer().observe(snapshot.excerpts, snapshot.diagnosis))
    if age < min(_LONGEST_STILL_SECONDS, max(_SHORTEST_STILL_SECONDS, 2 * pause)):
        raise InputError(
            Phrase(
                "No stacks were captured: the job is not stuck, since it wrote a line {age} ago",
                age=describe_duration(age),
            )
        )


def _roots_by_host(snapshot: Snapshot) -> dict[str | None, list[str]]:
    """None stands for this machine."""
    roots: dict[str | None, list[str]] = defaultdict(list)
    for root in snapshot.listing.roots if snapshot.logs else ():
        if is_address(root):
            for address in parse_addresses(root):
                roots[address.host].append(address.path)
        elif sys.platform == "linux" and Path(root).is_absolute():
            roots[None].append(root)
    return roots


def _harvest(snapshot: Snapshot, host: str | None, roots: list[str]) -> _Harvest:
    where, harvest = host or Phrase("this machine"), _Harvest({}, [])
    try:
        with open_machine(host) as machine:
            real_roots, processes = machine.list_processes(roots)
            # In an sbatch script, we write to the job's log ourselves.
            others = [each for each in processes if host or each.pid != os.getpid()]
            ranks = choose_ranks(snapshot, real_roots, others)
            outputs = {pid: machine.dump(pid) for pid in ranks}
    except LinkError as error:
        return _Harvest({}, [Phrase("Cannot reach {host}: {reason}", host=where, reason=error.args[0])])
    if not outputs:
        text = Phrase(
            "No Python process of yours on {host} writes these logs. "
            "If the job runs elsewhere, open it as HOST:PATH",
            host=where,
        )
        harvest.problems.append(text)
    for pid, output in outputs.items():
        if re.search(r"(?m)^Thread ", output):
            harvest.dumps[f"pyspy.pid{pid}.txt" if ranks[pid] is None else f"pyspy.rank{ranks[pid]}.txt"] = (
                output
            )
        else:
            harvest.problems.append(_explain(output, pid, where))
    return harvest


def _explain(output: str, pid: int, host: str) -> Phrase:
    if output.strip() == NO_PY_SPY:
        return Phrase("py-spy is not installed on {host}. Install it there: pip install py-spy", host=host)
    if re.search(r"(?i)permission denied|not permitted", output):
        return Phrase(
            "py-spy may not read your processes on {host}. It needs kernel.yama.ptrace_scope=0, "
            "or in a container the SYS_PTRACE capability",
            host=host,
        )
    reason = output.strip().partition("\n")[0] or Phrase("no answer")
    return Phrase("py-spy cannot read process {pid} on {host}: {reason}", pid=pid, host=host, reason=reason)


def _keep(dumps: dict[str, str], last_line_time: float | None) -> Path:
    """In a folder that only the user can read, since a dump holds a command line."""
    parent = data_folder() / "stacks"
    try:
        parent.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=parent))
        for name, text in dumps.items():
            (folder / name).write_text(text, "utf-8")
            if last_line_time is not None:
                # They are no sign of life.
                os.utime(folder / name, (last_line_time, last_line_time))
    except OSError as error:
        raise InputError(
            Phrase("Cannot save the stacks in {folder}: {reason}", folder=parent, reason=error.strerror)
        ) from error
    return folder
