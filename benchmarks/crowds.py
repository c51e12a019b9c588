"""What the verdict costs on small logs that hold very many ranks, attempts, errors or processes."""

from collections.abc import Callable

from big_runs import SMALL_RUN, Inputs
from measuring import OURS, best_of, report

TRACEBACK = """\
Traceback (most recent call last):
  File "/workspace/train.py", line 147, in <module>
    main()
  File "/workspace/train.py", line 85, in main
    loss.backward()
  File "/env/lib/python3.11/site-packages/torch/_tensor.py", line 623, in backward
    torch.autograd.backward(
{error}
"""
LOST = "RuntimeError: [/src/gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.0.0.2]:{port}"
CAUGHT = """\
Traceback (most recent call last):
  File "/workspace/reader.py", line 88, in __getitem__
    sample = self.load(index)
OSError: cannot read sample {number}
"""


def _clock(seconds: int) -> str:
    return f"{14 + seconds // 86_400} {seconds // 3600 % 24:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def _steps(first: int, count: int, start: int = 0) -> str:
    return "".join(
        f"2025-03-{_clock(start + step // 8)},120-INFO: global_step: {step}, lr: 0.01, loss: {9 / step:.6f}\n"
        for step in range(first, first + count)
    )


def ranks() -> str:
    def lines(rank: int) -> list[str]:
        error = "KeyError: 'label'" if rank == 17 else LOST.format(port=20_000 + rank)
        return (_steps(1, 7) + TRACEBACK.format(error=error)).splitlines(keepends=True)

    return "".join(f"[1,{rank}]<stderr>:{line}" for rank in range(8192) for line in lines(rank))


def restarts() -> str:
    banner = (
        "W03{clock}.120000 {pid} gpu_resources.cc:119] Please NOTE: device: 0, GPU Compute Capability: 8.0\n"
    )
    return "".join(
        banner.format(clock=_clock(60 * run), pid=4000 + run)
        + _steps(1, 120, 60 * run)
        + TRACEBACK.format(error="KeyError: 'label'")
        for run in range(2000)
    )


def caught_tracebacks() -> str:
    return "".join(_steps(1 + 80 * number, 80) + CAUGHT.format(number=number) for number in range(8000))


def processes() -> str:
    return "".join(
        f"I03{_clock(pid // 8)}.120000 {pid} reader.cc:61] a loader has read its whole shard, and ends\n"
        for pid in range(10_000, 30_000)
    ) + TRACEBACK.format(error="KeyError: 'label'")


SHAPES: dict[str, Callable[[], str]] = {
    "8,192 ranks with a traceback each": ranks,
    "2,000 restarts": restarts,
    "8,000 caught tracebacks": caught_tracebacks,
    "20,000 PIDs": processes,
}


def against_a_small_run(inputs: Inputs, rounds: int, _lnav: str) -> None:
    for what, text in SHAPES.items():
        logs = inputs.written(text.__name__, 1, lambda _, text=text: text().encode())
        small, crowd = best_of(rounds, *([*OURS, "diagnose", each, "--json"] for each in (SMALL_RUN, logs)))
        size, times = (logs / "console.log").stat().st_size / 1e6, crowd.cpu / small.cpu
        report(
            f"{what} ({size:.0f} MB)",
            f"{crowd.cpu:.1f} CPU s, {times:.1f} times a small run's",
            "5 times",
            times < 5,
        )
