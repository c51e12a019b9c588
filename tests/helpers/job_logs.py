"""Small jobs of a sweep, as a launcher and a training script would print them."""

import os

from support import write_logs

OOM = (
    "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate {size}.00 GiB. GPU 0 has a total capacity"
)
ECC = "RuntimeError: CUDA error: uncorrectable ECC error encountered"


def start(hosts=("gpu01", "gpu02"), **settings):
    names = ", ".join(f"{name}={value}" for name, value in {"epochs": 3, **settings}.items())
    return f"2026-03-14 04:00:00,000 INFO Namespace({names})\n" + "".join(
        f"[1,{rank}]<stdout>:2026-03-14 04:00:01,000 INFO rank {rank} of {len(hosts)} on host {host}\n"
        for rank, host in enumerate(hosts)
    )


def steps(first, last, total=100, ranks=2, scale=9.0):
    return "".join(
        f"[1,{rank}]<stdout>:2026-03-14 04:{1 + step // 60 % 59:02}:{step % 60:02},000 INFO "
        f"step {step}/{total} loss={scale / step:.4f}\n"
        for step in range(first, last + 1)
        for rank in range(ranks)
    )


def crash(error, rank=1, host="gpu02"):
    lines = ("Traceback (most recent call last):", '  File "train.py", line 9, in <module>', error)
    report = (
        f"mpirun noticed that process rank {rank} with PID 0 on node {host} exited on signal 6 (Aborted).\n"
    )
    return "".join(f"[1,{rank}]<stderr>:{line}\n" for line in lines) + report


def finished(**settings):
    return start(**settings) + steps(1, 100)


def failed(error, hosts=("gpu01", "gpu02"), **settings):
    return start(hosts, **settings) + steps(1, 20, scale=20.0) + crash(error, host=hosts[1])


def write_old_jobs(folder, jobs):
    """A folder for each, last written long ago."""
    write_logs(folder, {f"{name}/console.log": text for name, text in jobs.items()})
    for name in jobs:
        os.utime(folder / name / "console.log", (1.7e9, 1.7e9))
    return folder


SWEEP = {
    "small": finished(batch_size=16),
    "medium": finished(batch_size=32),
    "large": failed(OOM.format(size=2), batch_size=64),
    "huge": failed(OOM.format(size=14), batch_size=128),
    "early": failed(ECC, ("gpu03", "gpu06"), batch_size=16),
    "late": failed(ECC, ("gpu04", "gpu06"), batch_size=32),
}
