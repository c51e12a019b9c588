"""Pieces of logs, in the shapes that real programs print them."""

# ruff: noqa: E501

import functools
import textwrap

from paddlelogview.config.options import Options
from support import load, write_logs

EPOCH = 1741943260  # 2025-03-14 09:07:40 UTC
PEER_LOST = "RuntimeError: [/src/gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.0.0.2]:41234"


def block(text):
    return textwrap.dedent(text).lstrip("\n")


def judge(folder, files, **options):
    return load(write_logs(folder, files), options=Options(**options)).diagnosis


def answer(diagnosis):
    verdict = diagnosis.verdict
    return verdict.outcome, verdict.first_failure and verdict.first_failure.rank


def roles(diagnosis):
    return {each.rank: each.role for each in diagnosis.verdict.ranks}


def each_line(prefix, text):
    return "".join(prefix + line for line in text.splitlines(keepends=True))


def traceback(error="ValueError: bad batch", function="step"):
    return (
        "Traceback (most recent call last):\n"
        '  File "/app/train.py", line 30, in <module>\n    main()\n'
        f'  File "/app/train.py", line 12, in {function}\n    loss = net(x)\n{error}\n'
    )


def banner(pid, time="0314 09:00:05", device=0):
    return f"W{time}.120000 {pid:5} gpu_resources.cc:119] Please NOTE: device: {device}, GPU Compute Capability: 8.0\n"


def steps(first=1, last=5, minute="2025-03-14 09:01", loss="0.5000"):
    return "".join(
        f"{minute}:{step % 60:02},000-INFO: step: {step}, loss: {loss}\n" for step in range(first, last + 1)
    )


def _signal_block(name, signal, pid, epoch=EPOCH, sender=4090, frames=()):
    stack = "".join(f"{number}   {frame}\n" for number, frame in enumerate(frames))
    return block(f"""
        {"-" * 38}
        C++ Traceback (most recent call last):
        {"-" * 38}
        @STACK
        ----------------------
        Error Message Summary:
        ----------------------
        FatalError: `{name}` is detected by the operating system.
          [TimeInfo: *** Aborted at {epoch} (unix time) try "date -d @{epoch}" if you are using GNU date ***]
          [SignalInfo: *** {signal} (@0x0) received by PID {pid} (TID 0x7f10b3e7b740) from PID {sender} ***]
    """).replace("@STACK", stack or "No stack trace in paddle, may be caused by external reasons.\n")


sigterm = functools.partial(_signal_block, "Termination signal", "SIGTERM")
segv = functools.partial(_signal_block, "Segmentation fault", "SIGSEGV", sender=0)


def watchdog(rank, sequence=812, operation="ALLREDUCE"):
    return (
        f"[rank{rank}]:[E314 09:17:39.482119928 ProcessGroupNCCL.cpp:616] [Rank {rank}] Watchdog caught "
        f"collective operation timeout: WorkNCCL(SeqNum={sequence}, OpType={operation}, Timeout(ms)=600000) "
        "ran for 600031 milliseconds before timing out.\n"
    )


def torchrun_failure(local_rank, code, pid, rank=None, time="09:07:40"):
    return block(f"""
        E0314 {time}.123000 4090 torch/api.py:869] failed (exitcode: {code}) local_rank: {local_rank} (pid: {pid}) of binary: python
        Traceback (most recent call last):
          File "/env/bin/torchrun", line 8, in <module>
            sys.exit(main())
        torch.distributed.elastic.multiprocessing.errors.ChildFailedError:
        ============================================================
        Root Cause (first observed failure):
        [0]:
          time      : 2025-03-14_{time}
          host      : node-a
          rank      : {local_rank if rank is None else rank} (local_rank: {local_rank})
          exitcode  : {code} (pid: {pid})
          error_file: <N/A>
        ============================================================
    """)


def py_spy_dumps(*stacks):
    return {
        f"rank{rank}.txt": f"Process 41{rank}: python t.py\nPython v3.11.2\n\n"
        f'Thread 41{rank} (idle): "MainThread"\n    {frames}\n    <module> (t.py:9)\n'
        for rank, frames in enumerate(stacks)
    }


def workerlogs(*texts, folder="log"):
    return {f"{folder}/workerlog.{rank}": text for rank, text in enumerate(texts)}
