"""List a user's processes and dump their stacks, on this machine or over ssh. Both need Linux's /proc."""

import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from ...sources.ssh.link import Link

RANK_VARIABLES = ("PADDLE_TRAINER_ID", "RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID")
"""The innermost launcher's comes first: under srun, all of a torchrun's workers have one SLURM_PROCID."""
NO_PY_SPY = "no py-spy"

# Of an environment, only the variables named leave the machine. Arguments are only ever quoted data.
_LIST = r"""
names=$1; shift
for root; do printf 'root %s\n' "$(readlink -f -- "$root")"; done
cd /proc || exit
pids=$(for pid in [0-9]*; do [ -O "$pid" ] && echo "$pid"; done)
each() { printf "/proc/%s/$1\n" $pids; }
{
    grep -H '^PPid:' $(each status)
    grep -azHE "^($names)=[0-9]+$" $(each environ) | tr '\0' '\n'
    ls -l $(each exe) $(each fd)
} 2>/dev/null
"""
# A login over ssh has no virtual environment on its path, so look beside the process's own Python too.
_DUMP = rf"""
python=$(tr '\0' '\n' <"/proc/$1/cmdline" | head -n 1)
case $python in /*) PATH=$PATH:${{python%/*}} ;; esac
PATH=$PATH${{2:+:$2}}:$HOME/.local/bin
command -v py-spy >/dev/null || {{ echo '{NO_PY_SPY}'; exit; }}
timeout 30 py-spy dump --pid "$1" 2>&1
"""


@dataclass
class ProcessFacts:
    pid: int
    parent: int | None = None
    is_python: bool = False
    variables: dict[str, str] = field(default_factory=dict)
    writes: set[str] = field(default_factory=set)
    """The files and pipes that it has open for writing."""
    standard_input: str | None = None


class Machine:
    def __init__(self, run: Callable[[tuple[str, ...]], bytes], tool_folder: str = "") -> None:
        self._run, self._tool_folder = run, tool_folder

    def list_processes(self, roots: Sequence[str]) -> tuple[list[str], list[ProcessFacts]]:
        """The roots' real paths, and the processes of the user that we run as."""
        names = "|".join((*RANK_VARIABLES, "SLURM_JOB_ID"))
        lines = self._script(_LIST, names, *roots).split("\n")
        real_roots = [line.removeprefix("root ") for line in lines if line.startswith("root /")]
        return real_roots, _read_processes(lines)

    def dump(self, pid: int) -> str:
        """What `py-spy dump` prints, its complaints included."""
        return self._script(_DUMP, str(pid), self._tool_folder)

    def _script(self, script: str, *arguments: str) -> str:
        command = ("env", "LC_ALL=C", "QUOTING_STYLE=literal", "sh", "-c", script, "sh", *arguments)
        return self._run(command).decode(errors="replace")


def _read_processes(lines: Sequence[str]) -> list[ProcessFacts]:
    processes: dict[int, ProcessFacts] = {}
    process = None
    for line in lines:
        link, _, target = line.partition(" -> ")
        if found := re.search(r"(?:^|^l.* )/proc/(\d+)/(status|environ|exe|fd):?(.*)", link):
            pid, file, rest = int(found[1]), found[2], found[3]
            process = processes.setdefault(pid, ProcessFacts(pid))
            if file == "status":
                process.parent = int(rest.removeprefix("PPid:"))
            elif file == "environ":
                name, _, value = rest.partition("=")
                process.variables[name] = value
            elif file == "exe":
                process.is_python = "python" in target.rpartition("/")[2]
        elif process and link.endswith(" 0"):
            process.standard_input = target
        elif process and target and link[2:3] == "w":
            # A descriptor's link has the mode in which it was opened.
            process.writes.add(target)
    return list(processes.values())


@contextmanager
def open_machine(host: str | None) -> Iterator[Machine]:
    """None is this machine. Raises LinkError."""
    if host is None:
        yield Machine(_run_here, str(Path(sys.executable).parent))
        return
    with TemporaryDirectory() as folder, closing(Link(host, Path(folder))) as link:
        link.greet()
        yield Machine(link.ask)


def _run_here(command: tuple[str, ...]) -> bytes:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False).stdout
