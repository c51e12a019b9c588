"""How soon a finished run is judged, indexed and searched."""

import json
import re
import resource
from pathlib import Path

from big_runs import HERE, REAL_LOGS, Inputs
from measuring import OURS, Cost, best_of, report, warm

LAYOUTS = ("files", "tagged")
EXPRESSIONS = {
    "a rare word": "Broadcast dimension",
    "a rare expression": r"NCCL error\(\d+\)|Connection (reset|closed)",
    "an expression on 1 line in 100": r"lookup failed for key \d+",
    "a word on 1 line in 4": "global_step",
}


def _ours(logs: Path) -> list[list[object]]:
    return [[*OURS, "diagnose", logs, "--json"], [*OURS, "cat", logs, "--level", "warning", "--count"]]


def _lines(logs: Path) -> int:
    return int(json.loads((logs.parent / "truth.json").read_text())["lines"])


def _check_verdict(diagnose: Cost) -> None:
    if (rank := json.loads(diagnose.output)["first_failure"]["rank"]) != 17:
        raise SystemExit(f"the verdict names rank {rank}, not 17")


def against_lnav(inputs: Inputs, rounds: int, lnav: str) -> None:
    for layout in LAYOUTS:
        logs = warm(inputs.generated(layout))
        load = [lnav, "-I", HERE / "lnav", "-n", "-c", ";SELECT sum(lines) FROM lnav_file", logs]
        peer, diagnose, index = best_of(rounds, load, *_ours(logs))
        if re.findall(r"\d+", peer.output) != [str(_lines(logs))]:
            raise SystemExit(f"lnav did not load all {_lines(logs)} lines: {peer.output}")
        _check_verdict(diagnose)
        for what, cost, target in (("`diagnose`", diagnose, 10), ("Full index", index, 5)):
            ratio = peer.wall / cost.wall
            figure = f"{cost.wall:.2f} s; lnav {peer.wall:.1f} s; {ratio:.1f} times sooner"
            report(f"{what}, {layout}", figure, f"{target} times", ratio >= target)
        share = index.mebibytes / peer.mebibytes
        figure = f"{index.mebibytes:.0f} MiB; lnav {peer.mebibytes:.0f} MiB; {share:.2f}"
        report(f"Peak memory, {layout}", figure, "0.75", share <= 0.75)


def against_ripgrep(inputs: Inputs, rounds: int, _lnav: str) -> None:
    tiny = inputs.generated("files", "100K")
    for layout in LAYOUTS:
        logs = warm(inputs.generated(layout))
        for what, expression in EXPRESSIONS.items():
            grep = [*OURS, "cat", "--grep", expression, "--count"]
            peer, ours, start = best_of(rounds, ["rg", "-cI", expression, logs], [*grep, logs], [*grep, tiny])
            if int(ours.output) != sum(map(int, peer.output.split())):
                raise SystemExit(f"ripgrep and we count {expression!r} differently")
            cpu = ours.cpu - start.cpu
            figure = f"{cpu:.2f} CPU s; ripgrep {peer.cpu:.2f}; {cpu / peer.cpu:.1f} times"
            report(f"Search for {what}, {layout}", figure, "3 times", cpu <= 3 * peer.cpu)


def real_logs(inputs: Inputs, rounds: int, _lnav: str) -> None:
    runs = {kind: inputs.repeated(kind) for kind in REAL_LOGS}
    runs["a caught traceback at each step"] = inputs.caught_tracebacks()
    for kind, logs in runs.items():
        like = inputs.generated("tagged" if len(list(logs.iterdir())) == 1 else "files")
        costs = best_of(rounds, *_ours(warm(logs)), *_ours(warm(like)))
        ratios = [costs[0].wall / costs[2].wall, costs[1].wall / costs[3].wall]
        figure = f"`diagnose` {ratios[0]:.1f}, full index {ratios[1]:.1f} times the generator's"
        report(f"1 GB of {kind}", figure, "2 times", max(ratios) <= 2)


def bytes_scale(inputs: Inputs, rounds: int, _lnav: str) -> None:
    for layout in LAYOUTS:
        small, big = inputs.generated(layout), inputs.generated(layout, "10G")
        costs = best_of(rounds, *_ours(warm(small)), *_ours(warm(big)))
        _check_verdict(costs[2])
        ratios = [costs[2].wall / costs[0].wall, costs[3].wall / costs[1].wall]
        figure = f"`diagnose` {ratios[0]:.1f}, full index {ratios[1]:.1f} times 1 GB's"
        report(f"10 GB, {layout}", figure, "10 times", max(ratios) <= 10)
        each = costs[3].mebibytes * 2**20 / _lines(big)
        report(f"Peak memory at 10 GB, {layout}", f"{each:.1f} bytes a line", "24", each <= 24)


def files_scale(inputs: Inputs, rounds: int, _lnav: str) -> None:
    def limit_descriptors() -> None:
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    few, many = warm(inputs.generated("files", "100M", 400)), warm(inputs.generated("files", "1G", 4096))
    costs = best_of(rounds, *_ours(few), *_ours(many), preexec_fn=limit_descriptors)
    _check_verdict(costs[2])
    ratios = [costs[2].wall / costs[0].wall, costs[3].wall / costs[1].wall]
    figure = f"`diagnose` {costs[2].wall:.1f} s and full index {costs[3].wall:.1f} s: {ratios[0]:.1f} and "
    figure += f"{ratios[1]:.1f} times 400 files'"
    report("4,096 files under `ulimit -n 256`", figure, "10.2 times", max(ratios) <= 10.24)
