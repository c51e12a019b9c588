"""Each launcher, wrapper and piece of evidence beside the logs."""

# ruff: noqa: E501

import json

import pytest

from support import RECORDED
from verdict_logs import (
    PEER_LOST,
    answer,
    banner,
    block,
    each_line,
    judge,
    roles,
    segv,
    sigterm,
    steps,
    torchrun_failure,
    traceback,
    watchdog,
    workerlogs,
)

WRAPPERS = {
    "open-mpi": "[1,{rank}]<stderr>:",
    "open-mpi-timed": "Fri Mar 14 09:07:39 2025[1,{rank}]<stderr>:",
    "open-mpi-5": "[1,{rank}][node-a:410{rank}]<stderr>: ",
    "mpich": "[{rank}] ",
    "srun": " {rank}: ",
    "torch": "[rank{rank}]: ",
    "tee": "[default{rank}]:",
    "kubectl": "[pod/job-{rank}/main] 2025-03-14T09:07:39.100200300Z [rank{rank}]: ",
    "cri": "2025-03-14T09:07:39.1Z stderr F [rank{rank}]: ",
    "compose": "worker-{rank}  | [rank{rank}]: ",
    "pdsh": "node-a: [rank{rank}]: ",
}


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_tracebacks_that_interleave_are_pulled_apart(tmp_path, wrapper):
    errors = [PEER_LOST, PEER_LOST, "KeyError: 'label'"]
    streams = [
        each_line(WRAPPERS[wrapper].format(rank=rank), traceback(error)).splitlines(True)
        for rank, error in enumerate(errors)
    ]
    found = judge(tmp_path, {"out.log": "".join(map("".join, zip(*streams, strict=True)))})
    assert roles(found) == {0: "victim", 1: "victim", 2: "cause"}
    assert found.verdict.first_failure.summary == "KeyError: 'label'"
    assert found.first_incident.lines == (3, 6, 9, 12, 15, 18)


def test_an_mpi_tag_in_mid_line_starts_another_ranks_text(tmp_path):
    head = each_line("[1,1]<stderr>:", traceback("").removesuffix("\n"))
    text = head + "[1,1]<stderr>:KeyErr[1,0]<stderr>:saving\n[1,1]<stderr>:or: 'label'\n"
    assert judge(tmp_path, {"out.log": text}).verdict.first_failure.summary == "KeyError: 'label'"


def test_partial_lines_of_containers_are_joined(tmp_path):
    head, time = traceback("").removesuffix("\n"), "2025-03-14T09:07:39.1Z"
    cri = each_line(f"{time} stderr F ", head) + f"{time} stderr P KeyEr\n{time} stderr F ror: 'a<b'\n"
    parts = [*head.splitlines(True), "KeyEr", "ror: 'a<b'\n"]
    docker = "".join(
        json.dumps({"log": part, "stream": "stderr", "time": time}, separators=(",", ":")) + "\n"
        for part in parts
    )
    for name, text in {"cri": cri, "docker": docker.replace("a<b", "a\\u003cb")}.items():
        assert judge(tmp_path / name, {"0.log": text}).verdict.first_failure.summary == "KeyError: 'a<b'"


def test_numbered_lines_are_no_ranks(tmp_path):
    text = "".join(f"{number}: class name\n" for number in range(9)) + traceback()
    found = judge(tmp_path, {"train.log": text})
    assert answer(found) == ("failed", None)
    assert {owner.rank for owner in found.owners.values()} == {None}


def test_a_traceback_glued_to_a_progress_bar(tmp_path):
    bars = "".join(f"\r {step}%|#   | {step}/100 [00:01<00:09,  5.45it/s]" for step in range(900))
    failure = judge(
        tmp_path, {"train.log": bars + traceback() + "\r 9%|# | 9/100 [00:01<00:09, 5it/s]\n"}
    ).verdict.first_failure
    assert (failure.summary, failure.step) == ("ValueError: bad batch", 899)


def test_two_nodes_are_numbered_by_their_environment_files(tmp_path):
    files = {
        **workerlogs(sigterm(1), sigterm(2), sigterm(3), folder="a"),
        **workerlogs(sigterm(1), traceback(), folder="b"),
    }
    files["a/envlog.0"] = "PADDLE_LOCAL_RANK=0\nPADDLE_TRAINER_ID=0\nPADDLE_TRAINERS_NUM=5\n"
    files["b/backup_env.3.json"] = json.dumps({"PADDLE_LOCAL_RANK": "0", "PADDLE_TRAINER_ID": "3"}, indent=4)
    assert answer(judge(tmp_path, files)) == ("failed", 4)


def test_a_local_rank_is_not_passed_off_as_global(tmp_path):
    files = {
        **workerlogs(sigterm(1), sigterm(2), folder="a"),
        **workerlogs(sigterm(1), traceback(), folder="b"),
    }
    found = judge(tmp_path, files)
    assert answer(found) == ("failed", None)
    assert "b, local rank 1" in found.verdict.headline


def test_one_nodes_folder_learns_its_ranks_from_a_banner(tmp_path):
    context = "I0314 09:00:05.1 4101 nccl_context.cc:83] init nccl context nranks: 16 local rank: 8 gpu id: 0 ring id: 0\n"
    found = judge(tmp_path, workerlogs(context + sigterm(4101), traceback()))
    assert (answer(found), found.verdict.confidence) == (("failed", 9), "medium")


def test_a_paddle_console_alone_gives_the_tail_to_the_failed_container(tmp_path):
    text = block("""
        LAUNCH INFO 2025-03-14 09:00:00,501 Run Pod: qwerty, replicas 4, status ready
        LAUNCH ERROR 2025-03-14 09:07:40,700 Container failed !!!
        Container rank 2 status failed cmd ['python', '-u', 'train.py'] code 1 log log/workerlog.2
        LAUNCH INFO 2025-03-14 09:07:41,310 Exit code -15
    """)
    found = judge(tmp_path, {"console.log": text + traceback()})
    assert (answer(found), found.verdict.first_failure.summary) == (("failed", 2), "ValueError: bad batch")


def test_threads_of_one_console_are_tied_to_ranks_by_device(tmp_path):
    def dump(tid, pid, second):
        texts = [
            f"*** SIGSEGV (@0x8) received by PID {pid} (TID 0x7f10) from PID 8; stack trace: ***",
            "    @     0x7f11c085a050 (unknown)",
            "    @     0x7f11c085a051 _ZN4demo3RunEv",
        ]
        return [
            f"W0314 09:07:{second}.10000{at} {tid} init.cc:234] {text}\n" for at, text in enumerate(texts)
        ]

    dumps = zip(dump(4190, 4101, 39), dump(4188, 4102, 38), strict=True)
    found = judge(
        tmp_path, {"console.log": banner(4101) + banner(4102, device=1) + "".join(map("".join, dumps))}
    )
    failure, (group,) = found.verdict.first_failure, found.verdict.stacks
    assert (failure.rank, failure.pid, failure.tid) == (1, 4102, 4188)
    assert (group.ranks, group.frames_shown) == ((0, 1), ("demo::Run",))
    assert {tid: owner.rank for (_, _, tid), owner in found.owners.items() if tid} == {
        4101: 0,
        4190: 0,
        4102: 1,
        4188: 1,
    }


@pytest.mark.parametrize(
    "line",
    [
        "Call aclrtSynchronizeStream(stream) failed : 507015 at file runtime.cc line 600\n",
        traceback("OSError: (External) XPU Runtime Error: 299 (at a.cc:1)"),
        traceback("OSError: (External)  Hip error(700), illegal address. (at a.cc:1)"),
    ],
)
def test_other_devices(tmp_path, line):
    assert answer(judge(tmp_path, workerlogs(sigterm(1), steps() + line))) == ("failed", 1)


def test_error_json_alone(tmp_path):
    def record(error):
        return json.dumps(
            {
                "message": {
                    "message": error,
                    "extraInfo": {"py_callstack": traceback(error), "timestamp": "1741943259"},
                }
            }
        )

    files = {
        f"none_x/attempt_0/{rank}/error.json": record(error)
        for rank, error in enumerate([PEER_LOST, "KeyError: 1"])
    }
    assert answer(judge(tmp_path, {**files, "none_x/attempt_0/0/stdout.log": steps()})) == ("failed", 1)


def test_srun_labels_number_nodes_when_they_wrap_torchrun(tmp_path):
    first = each_line("0: ", each_line("[rank0]: ", traceback(PEER_LOST)) + torchrun_failure(0, 1, 4101))
    second = each_line("1: ", torchrun_failure(1, -9, 5102, rank=3))
    found = judge(
        tmp_path, {"slurm-77.out": first + second + "srun: error: node-a: task 0: Exited with exit code 1\n"}
    )
    assert (answer(found), found.verdict.first_failure.kind) == (("failed", 3), "killed")


def test_deepspeed_does_not_blame_the_command_that_it_prints(tmp_path):
    prefix = "[2025-03-14 09:07:40,123] [INFO] [launch.py:319:main] "
    text = prefix + "nnodes=1, num_local_procs=2, node_rank=0\n" + each_line("[rank0]: ", traceback())
    text += each_line(
        prefix,
        "Killing subprocess 4101\nKilling subprocess 4102\n['python', '--local_rank=1'] exits with return code = 1\n",
    )
    failure = judge(tmp_path, {"nohup.out": text}).verdict.first_failure
    assert (failure.rank, failure.pid) == (0, 4101)


def test_ray_workers_are_ranked_by_the_drivers_table(tmp_path):
    table = "".join(
        f"- (ip=10.0.0.2, pid=410{rank}) world_rank={rank}, local_rank={rank}\n" for rank in range(2)
    )
    text = (
        table
        + each_line("(Worker pid=4100, ip=10.0.0.2) ", traceback(PEER_LOST))
        + each_line("(Worker pid=4101, ip=10.0.0.2) ", traceback())
    )
    assert answer(judge(tmp_path, {"driver.log": text})) == ("failed", 1)


REPORTS = {
    "mpirun": (
        "mpirun noticed that process rank 3 with PID 0 on node a exited on signal 9 (Killed).",
        3,
        "killed",
    ),
    "mpi-abort": (
        "MPI_ABORT was invoked on rank 3 in communicator MPI_COMM_WORLD\nwith errorcode 2.",
        3,
        "exit",
    ),
    "mpich": ("=   PID 4102 RUNNING AT node-a\n=   EXIT CODE: 139", None, "signal"),
    "intel": (
        "=   RANK 0 PID 1 RUNNING AT a\n=   KILLED BY SIGNAL: 9 (Killed)\n=   RANK 1 PID 2 RUNNING AT a\n=   KILLED BY SIGNAL: 11 (Segmentation fault)",
        1,
        "signal",
    ),
    "srun": (
        "srun: error: a: task 3: Out Of Memory\nslurmstepd: error: *** STEP 77.0 ON a CANCELLED AT 2025-03-14T09:07:40 ***",
        3,
        "oom",
    ),
    "slurm-memory": ("slurmstepd: error: Detected 1 oom_kill event in StepId=77.0.", None, "oom"),
    "node-failure": (
        "slurmstepd: error: *** JOB 77 ON a CANCELLED AT 2025-03-14T09:07:40 DUE TO NODE FAILURE, SEE LOG ***",
        None,
        "killed",
    ),
    "lightning": (
        "[rank: 1] Child process with PID 4102 terminated with code -9. Forcefully terminating",
        1,
        "killed",
    ),
    "spawn": (
        traceback(
            "torch.multiprocessing.spawn.ProcessExitedException: process 1 terminated with signal SIGSEGV"
        ),
        1,
        "signal",
    ),
    "legacy-paddle": (
        "ERROR 2025-03-14 09:07:44,010 launch_utils.py:604] ABORT!!! Out of all 4 trainers, the trainer process with rank=[2] was aborted.",
        2,
        "exit",
    ),
    "shell": ("run.sh: line 7:  4102 Killed                  python train.py", None, "killed"),
    "chinese-shell": ("段错误 (核心已转储)", None, "signal"),
    "compose": ("worker-1 exited with code 137", None, "killed"),
    "xid": (
        "NVRM: Xid (PCI:0000:3b:00): 79, pid=4102, name=python3, GPU has fallen off the bus.",
        None,
        "killed",
    ),
    "only-the-launcher": (
        traceback("torch.distributed.elastic.multiprocessing.errors.ChildFailedError: "),
        None,
        "exit",
    ),
}


@pytest.mark.parametrize("name", REPORTS)
def test_a_death_that_only_others_report(tmp_path, name):
    text, rank, kind = REPORTS[name]
    found = judge(tmp_path, {"out.log": steps() + text + "\n"})
    assert (answer(found), found.verdict.first_failure.kind) == (("failed", rank), kind)


def test_the_reason_for_an_mpi_abort_is_the_summary(tmp_path):
    text = "".join(
        f"I20250314 09:00:05.1 410{rank} a.cc:1] rank {rank} of 2 started, pid 410{rank}\n"
        for rank in range(2)
    )
    text += "E20250314 09:00:09.1 4101 a.cc:9] Disk quota exceeded\nMPI_ABORT was invoked on rank 1 in communicator W\nwith errorcode 2.\n"
    assert "Disk quota exceeded" in judge(tmp_path, {"out.log": text}).verdict.first_failure.summary


def test_open_mpis_own_signal_handler(tmp_path):
    text = each_line(
        "[node-a:04102] ",
        "*** Process received signal ***\nSignal: Segmentation fault (11)\nFailing at address: 0x8\n[ 0] /lib/libdemo.so(_ZN4demo3RunEv+0x1f)[0x7f11c0b00123]\n",
    )
    found = judge(
        tmp_path,
        {
            "out.log": text
            + "mpirun noticed that process rank 3 with PID 4102 on node node-a exited on signal 11 (Segmentation fault).\n"
        },
    )
    assert (answer(found), found.verdict.stacks[0].frames_shown) == (("failed", 3), ("demo::Run",))


def test_glogs_copies_are_one_incident(tmp_path):
    fatal = "F20250314 09:07:39.100200 4102 demo.cc:88] Check failed: n == 4\n"
    files = {
        f"demo.node-a.user.log.{level}.20250314-090005.4102": fatal
        for level in ("INFO", "WARNING", "ERROR", "FATAL")
    }
    found = judge(tmp_path, files)
    assert sum(not each.is_echo for each in found.incidents) == 1
    assert (found.verdict.first_failure.pid, found.verdict.first_failure.host) == (4102, "node-a")


@pytest.mark.parametrize(
    ("line", "trouble"),
    [
        ("[12345.678901] Out of memory: Killed process 4102 (python3) total-vm:9kB", "memory"),
        (
            "Mar 14 09:07:39 node-a kernel: Memory cgroup out of memory: Killed process 99999 (python3)",
            "memory",
        ),
        ("[Fri Mar 14 09:07:39 2025] NVRM: Xid (PCI:0000:3b:00): 79, pid=4102, name=python3", "hardware"),
    ],
)
def test_the_kernel_explains_a_silent_death(tmp_path, line, trouble):
    files = workerlogs(banner(4101) + traceback(PEER_LOST), banner(4102), banner(4103) + sigterm(4103))
    found = judge(tmp_path, {**files, "dmesg.txt": line + "\n"})
    assert (answer(found), found.verdict.trouble) == (("failed", 1), trouble)


def test_an_old_kernel_message_does_not_fail_a_healthy_run(tmp_path):
    files = {
        **workerlogs(banner(4101) + steps()),
        "dmesg.txt": "[1.5] Out of memory: Killed process 77 (chrome)\n",
    }
    assert answer(judge(tmp_path, files)) == ("ok", None)


def test_faulthandler_dumps_show_the_rank_that_is_outside_the_collective(tmp_path):
    def dump(function):
        return f'Current thread 0x00007f10 (most recent call first):\n  File "/app/a.py", line 3 in {function}\n  File "/app/a.py", line 9 in <module>\n'

    files = {
        f"stack_rank{rank}.txt": dump(name)
        for rank, name in enumerate(["all_reduce", "read_index", "all_reduce"])
    }
    found = judge(tmp_path, {**files, **workerlogs(steps(), steps(), steps())})
    assert answer(found) == ("hung", 1)
    assert "read_index" in found.verdict.headline


def work(rank, enqueued):
    return f"[rank{rank}]:[E314 09:17:39.4 PG.cpp:1] [PG ID 0 PG GUID 0(default_pg) Rank {rank}] last enqueued work: {enqueued}, last completed work: 811\n"


STRAGGLERS = {
    "the-one-that-did-not-time-out": watchdog(0) + watchdog(1) + watchdog(3) + "[rank2]: loading\n",
    "fewest-enqueued": "".join(watchdog(rank) + work(rank, 811 if rank == 2 else 814) for rank in range(4)),
    "another-collective": "".join(
        watchdog(rank, operation="BROADCAST" if rank == 2 else "ALLREDUCE") for rank in range(4)
    ),
    "desync-report": watchdog(0) + "  [2] finished collective #811, but didn't join collective #812\n",
}


@pytest.mark.parametrize("name", STRAGGLERS)
def test_the_straggler_of_a_collective(tmp_path, name):
    found = judge(tmp_path, {"out.log": STRAGGLERS[name]})
    assert (answer(found), found.verdict.first_failure.kind) == (("failed", 2), "hang")


def test_a_device_error_in_the_watchdog_is_a_cause(tmp_path):
    own = "[rank1]:[E314 09:17:45.1 PG.cpp:1] [PG 0 Rank 1] Process group watchdog thread terminated with exception: CUDA error: misaligned address\n"
    assert answer(judge(tmp_path, {"out.log": watchdog(0) + own})) == ("failed", 1)


def test_a_crash_is_not_hidden_by_the_louder_sigterms(tmp_path):
    found = judge(
        tmp_path, workerlogs(sigterm(1), segv(2, frames=["demo::Outer()", "demo::Inner()"]), sigterm(3))
    )
    assert found.verdict.headline == "Rank 1 failed first: SIGSEGV (Segmentation fault) in demo::Inner"
    assert found.verdict.confidence == "high"


def test_two_nodes_launchers_in_one_unlabelled_stream(tmp_path):
    first = each_line("[rank0]: ", traceback(PEER_LOST)) + torchrun_failure(0, 1, 4101)
    second = torchrun_failure(0, -11, 5101, rank=2).replace(" 4090 ", " 5090 ")
    assert roles(judge(tmp_path, {"slurm-77.out": second + first})) == {0: "victim", 2: "cause"}


def test_paddles_console_alone_is_never_sure(tmp_path):
    console = (RECORDED / "paddle-segv" / "logs" / "console.log").read_text("utf-8")
    found = judge(tmp_path, {"console.log": console})
    assert (answer(found), found.verdict.confidence) == (("failed", None), "low")
