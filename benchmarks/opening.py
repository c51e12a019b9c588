"""How soon a finished run is judged, indexed and searched."""

import json
import re
import resource
import sys
import tempfile
from pathlib import Path

from big_runs import HERE, REAL_LOGS, SMALL_RUN, Inputs
from measuring import OURS, Cost, best_of, measure, report, warm

LAYOUTS = {"files": (18, 10, 0.3), "tagged": (10, 6, 0.6)}
"""The targets against lnav: of `diagnose`, of the full index, and of its memory."""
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
    for layout, (verdict_target, index_target, memory_target) in LAYOUTS.items():
        logs = warm(inputs.generated(layout))
        load = [lnav, "-I", HERE / "lnav", "-n", "-c", ";SELECT sum(lines) FROM lnav_file", logs]
        peer, diagnose, index = best_of(rounds, load, *_ours(logs))
        if re.findall(r"\d+", peer.output) != [str(_lines(logs))]:
            raise SystemExit(f"lnav did not load all {_lines(logs)} lines: {peer.output}")
        _check_verdict(diagnose)
        for what, cost, target in (
            ("`diagnose`", diagnose, verdict_target),
            ("Full index", index, index_target),
        ):
            ratio = peer.wall / cost.wall
            figure = f"{cost.wall:.2f} s; lnav {peer.wall:.1f} s; {ratio:.1f} times sooner"
            report(f"{what}, {layout}", figure, f"{target} times", ratio >= target)
        share = index.mebibytes / peer.mebibytes
        figure = f"{index.mebibytes:.0f} MiB; lnav {peer.mebibytes:.0f} MiB; {share:.2f}"
        report(f"Peak memory, {layout}", figure, str(memory_target), share <= memory_target)


def starting(_inputs: Inputs, rounds: int, _lnav: str) -> None:
    small = [*OURS, "diagnose", SMALL_RUN]
    imports, later = best_of(5 * rounds, [sys.executable, "-c", "import numpy, hyperscan, click"], small)
    with tempfile.TemporaryDirectory() as empty:
        first = measure(small, cache=empty)
    times = later.wall / imports.wall
    figure = f"{later.wall:.2f} s, {times:.1f} times the imports' {imports.wall:.2f} s"
    figure += f"; {first.wall:.2f} s with no cache"
    report("`diagnose` of a small run", figure, "2.2 times", times <= 2.2)


def printing(inputs: Inputs, rounds: int, _lnav: str) -> None:
    logs = warm(inputs.generated("files"))
    commands = [_ours(logs)[1], [*OURS, "cat", logs], [*OURS, "metrics", logs, "--csv", "--name", "loss"]]
    index, *costs = best_of(rounds, *commands, keep_output=False)
    for what, cost, target in zip(("`cat`", "`metrics --csv --name loss`"), costs, (2, 2.5), strict=True):
        times = cost.wall / index.wall
        report(
            what, f"{cost.wall:.1f} s, {times:.1f} times the full index", f"{target} times", times <= target
        )
    few, many = best_of(rounds, *([*OURS, "metrics", warm(inputs.named_numbers(each))] for each in (40, 400)))
    if [cost.output.count("score_") for cost in (few, many)] != [40, 400]:
        raise SystemExit("`metrics` did not list every name once")
    times = many.wall / few.wall
    report(
        "`metrics` with 400 names",
        f"{many.wall:.1f} s, {times:.1f} times 40 names'",
        "1.5 times",
        times <= 1.5,
    )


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
    runs["JSON lines"] = inputs.json_lines()
    for kind, logs in runs.items():
        target = 3 if kind == "JSON lines" else 2
        like = inputs.generated("tagged" if len(list(logs.iterdir())) == 1 else "files")
        costs = best_of(rounds, *_ours(warm(logs)), *_ours(warm(like)))
        ratios = [costs[0].wall / costs[2].wall, costs[1].wall / costs[3].wall]
        figure = f"`diagnose` {ratios[0]:.1f}, full index {ratios[1]:.1f} times the generator's"
        report(f"1 GB of {kind}", figure, f"{target} times", max(ratios) <= target)


def bytes_scale(inputs: Inputs, rounds: int, _lnav: str) -> None:
    for layout in LAYOUTS:
        small, big = inputs.generated(layout), inputs.generated(layout, "4G")
        costs = best_of(rounds, *_ours(warm(small)), *_ours(warm(big)))
        _check_verdict(costs[2])
        ratios = [costs[2].wall / costs[0].wall, costs[3].wall / costs[1].wall]
        figure = f"`diagnose` {ratios[0]:.1f}, full index {ratios[1]:.1f} times 1 GB's"
        report(f"4 GB, {layout}", figure, "4 times", max(ratios) <= 4)
        each = costs[3].mebibytes * 2**20 / _lines(big)
        report(f"Peak memory at 4 GB, {layout}", f"{each:.1f} bytes a line", "24", each <= 24)


def files_scale(inputs: Inputs, rounds: int, _lnav: str) -> None:
    def limit_descriptors() -> None:
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    few, many = warm(inputs.generated("files")), warm(inputs.generated("files", "1G", 4096))
    costs = best_of(rounds, *_ours(few), *_ours(many), preexec_fn=limit_descriptors)
    _check_verdict(costs[2])
    ratios = [costs[2].wall / costs[0].wall, costs[3].wall / costs[1].wall]
    figure = f"`diagnose` {costs[2].wall:.1f} s and full index {costs[3].wall:.1f} s: {ratios[0]:.1f} and "
    figure += f"{ratios[1]:.1f} times 64 files'"
    report("4,096 files under `ulimit -n 256`", figure, "3 times", max(ratios) <= 3)
