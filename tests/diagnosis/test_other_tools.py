"""Failures as notebooks, Rich, other accelerators, other launchers and other shells print them."""

# ruff: noqa: E501

import pytest

from verdict_logs import (
    answer,
    banner,
    block,
    each_line,
    judge,
    roles,
    steps,
    torchrun_failure,
    traceback,
    workerlogs,
)

RICH = block("""
    ╭─────────── Traceback (most recent call last) ───────────╮
    │ /app/train.py:30 in <module>                            │
    │                                                         │
    │ ❱ 30 │   main()                                         │
    │                                                         │
    │ /env/lib/python3.11/site-packages/acme/layers.py:12 in  │
    │ forward                                                 │
    │                                                         │
    │ ❱ 12 │   │   return self.net(x)                         │
    ╰─────────────────────────────────────────────────────────╯
    ValueError: the batch is not as wide as the first layer,@
    which takes 64 columns
""").replace("@", " ")
NOTEBOOK = block("""
    ---------------------------------------------------------------------------
    ValueError                                Traceback (most recent call last)
    {cell}
          5 net = Net()
    ----> 6 fit(net)

    {frame}
         11     for x in data:
    ---> 12         net(x)
         13

    ValueError: the batch is not as wide as the first layer, which takes 64 columns
""")


@pytest.mark.parametrize(
    "text",
    [
        RICH,
        NOTEBOOK.format(cell="<ipython-input-3-0a1b2c> in <module>", frame="/app/net.py in forward(self, x)"),
        NOTEBOOK.format(cell="/tmp/ipykernel_77/12.py in <module>", frame="/app/net.py in forward(self, x)"),
        NOTEBOOK.format(cell="Cell In[3], line 6", frame="File /app/net.py:12, in forward(self, x)"),
    ],
)
def test_a_styled_traceback_gives_its_message_and_frames(tmp_path, text):
    diagnosis = judge(tmp_path, {"train.log": steps() + text + "closing\n"})
    summary = "ValueError: the batch is not as wide as the first layer, which takes 64 columns"
    assert diagnosis.verdict.first_failure.summary == summary
    assert [frame.symbol for frame in diagnosis.first_incident.stacks[0].frames] == ["forward", "<module>"]


def test_a_boxed_traceback_belongs_to_the_rank_that_tags_it(tmp_path):
    text = each_line("[rank0]: ", steps()) + each_line("[rank1]: ", RICH)
    assert answer(judge(tmp_path, {"train.log": text})) == ("failed", 1)


def test_a_notebook_traceback_that_is_cut_short_still_names_its_exception(tmp_path):
    text = f"{'-' * 75}KeyError{' ' * 30}Traceback (most recent call last)<ipython-input-3-0a> in <module>\n----> 6 fit(net)\n"
    assert judge(tmp_path, {"train.log": text}).verdict.first_failure.summary == "KeyError"


def test_an_early_paddles_message_is_found_between_its_stacks(tmp_path):
    text = traceback("paddle.fluid.core.EnforceNotMet: Invoke operator mul error.") + block("""
        Python Callstacks:
          File "/app/net.py", line 8, in build
            y = fc(x)
        C++ Callstacks:
        Enforce failed. Expected width == 64.
        The widths differ. at [/paddle/paddle/fluid/operators/mul_op.cc:61]
        PaddlePaddle Call Stacks:
        0       0x7f10aa01p paddle::operators::MulOp::InferShape(paddle::framework::InferShapeContext*) const + 352
    """)
    diagnosis = judge(tmp_path, {"train.log": text})
    assert len(diagnosis.incidents) == 1
    summary = diagnosis.verdict.first_failure.summary
    assert "operator mul" in summary and "The widths differ" in summary


@pytest.mark.parametrize(
    "line",
    [
        "Failed, NCCL error ../collective/ProcessGroupNCCL.cc:660 'internal error'",
        "Memory access fault by GPU node-3 (Agent handle: 0x55aa01) on address 0x7f00aa.",
        "[WARN][XPURT][xpu_llwait:675] ioctl() fail, (714) Exception in kernel execution",
        "Could not locate zlibwapi.dll. Please make sure it is in your library path!",
        "OMP: Error #15: Initializing libiomp5md.dll, but found libiomp5md.dll already initialized.",
        "/env/bin/python: Error while finding module specification for 'tools.train'",
        "Error merging override model.depth=x",
        "Loss is nan, stopping training",
        "[node-a:04103] *** MPI_ERR_TRUNCATE: message truncated",
        "Process finished with exit code -1073741819 (0xC0000005)",
    ],
)
def test_a_rank_that_ends_in_one_line_is_named(tmp_path, line):
    diagnosis = judge(tmp_path, workerlogs(banner(4102), f"{banner(4103)}{line}\n"))
    assert answer(diagnosis) == ("failed", 1)
    assert line in diagnosis.verdict.first_failure.summary


@pytest.mark.parametrize(
    "reaction",
    [
        "Failed, NCCL error ../collective/ProcessGroupNCCL.cc:660 'unhandled system error'\n",
        "[E314 09:01:30.1 PG.cpp:1746] [PG 0 Rank 0] ProcessGroupNCCL's watchdog got stuck for 480 seconds\n",
        "F0314 09:01:30.120000  4102 grpc_client.cc:408] GetRPC name:[w] meets grpc error, error_code:4\n",
        traceback("HorovodInternalError: Horovod has been shut down. This was caused by an exception"),
        traceback("RuntimeError: NPU function error: aclrtSynchronizeDevice, error code is 507048")
        + "[ERROR] 2025-03-14-09:31:30 (PID:4102, Device:0, RankID:0) ERR00100 PTA call acl api failed\n"
        + "EI0002: [PID: 4102] 2025-03-14-09:31:30.120.300 The wait execution of the Notify register times out.\n",
    ],
)
def test_a_rank_that_only_lost_its_peer_is_a_victim(tmp_path, reaction):
    diagnosis = judge(tmp_path, workerlogs(steps() + reaction, steps() + traceback()))
    assert answer(diagnosis) == ("failed", 1)
    assert roles(diagnosis) == {0: "victim", 1: "cause"}


@pytest.mark.parametrize(
    ("report", "rank", "how"),
    [
        (
            "node-a: rank 0 died from signal 15\nnode-a: rank 3 died from signal 11 and dumped core\n",
            3,
            "SIGSEGV",
        ),
        (
            "mpirun noticed that process rank 2 with PID xxx on node xxx exited on signal 9 (Killed).\n",
            2,
            "SIGKILL",
        ),
        (
            traceback(
                "RuntimeError: Horovod detected that one or more processes exited with non-zero status:"
            )
            + "Process name: 2\nExit code: 139\n",
            2,
            "SIGSEGV",
        ),
        ("[1]    4102 killed     python train.py\n", None, "SIGKILL"),
        ("zsh: segmentation fault (core dumped)  python train.py\n", None, "SIGSEGV"),
        ("command terminated with exit code 137\n", None, "SIGKILL"),
    ],
)
def test_a_silent_death_is_read_from_whoever_reports_it(tmp_path, report, rank, how):
    diagnosis = judge(tmp_path, {"train.log": steps() + report})
    assert answer(diagnosis) == ("failed", rank)
    assert how in diagnosis.verdict.headline


@pytest.mark.parametrize(
    "line",
    [
        "=>> PBS: job killed: walltime 3620 exceeded limit 3600",
        "TERM_RUNLIMIT: job killed after reaching LSF run time limit.",
        "Detected KeyboardInterrupt, attempting graceful shutdown ...",
    ],
)
def test_a_stop_from_outside_is_no_failure(tmp_path, line):
    assert judge(tmp_path, {"train.log": f"{steps()}{line}\n"}).verdict.outcome == "interrupted"


@pytest.mark.parametrize(("own_loss", "outcome"), [("train_loss=0.512", "ok"), ("train_loss=nan", "failed")])
def test_lightnings_placeholder_loss_gives_way_to_the_scripts_own(tmp_path, own_loss, outcome):
    bar = f"Epoch 0:  40%|████      | 40/100 [00:10<00:15, 4.00it/s, loss=nan, v_num=3, {own_loss}]\n"
    assert judge(tmp_path, {"train.log": bar}).verdict.outcome == outcome


def test_a_platforms_stamp_on_every_line_leaves_a_traceback_whole(tmp_path):
    text = each_line("[2025-03-14T09:07:39.100200Z] 0a1b2c3d [rank=2] || ", traceback())
    diagnosis = judge(tmp_path, {"trial.log": text})
    assert answer(diagnosis) == ("failed", 2)
    assert diagnosis.verdict.first_failure.summary == "ValueError: bad batch"


@pytest.mark.parametrize("first", ["_queue.Empty", "KeyError:"])
def test_an_exception_with_no_message_does_not_end_its_chain(tmp_path, first):
    link = "\nDuring handling of the above exception, another exception occurred:\n\n"
    diagnosis = judge(tmp_path, {"train.log": traceback(first) + link + traceback()})
    assert [each.summary for each in diagnosis.incidents] == ["ValueError: bad batch"]


def test_a_launchers_traceback_that_is_cut_short_is_no_workers_error(tmp_path):
    text = steps() + torchrun_failure(1, -9, 4103).partition("torch.distributed.elastic")[0]
    diagnosis = judge(tmp_path, {"train.log": text})
    assert answer(diagnosis) == ("failed", 1)
    assert [each.role for each in diagnosis.incidents if each.role == "cause"] == []


@pytest.mark.parametrize(
    "retry",
    [
        "Socket connect worker 10.0.0.2:6070 failed, try again after 3 seconds.",
        "connect addr=10.0.0.2:6070 failed 4 times with reason: Connection refused retry after 2 seconds",
    ],
)
def test_a_log_that_ends_in_retries_for_a_peer_is_hung(tmp_path, retry):
    text = "".join(
        f"W0314 09:00:{second}.120000  4102 nccl_context.cc:142] {retry}\n" for second in range(10, 50, 5)
    )
    assert judge(tmp_path, workerlogs(text)).verdict.outcome == "hung"


@pytest.mark.parametrize("form", ["epoch: 0, batch: {}, loss is: [{}]", "Pass 0, Batch {}, Cost {}, Acc 0.5"])
def test_a_nan_is_read_in_the_forms_of_paddles_tutorials(tmp_path, form):
    text = f"{form.format(100, 1.25)}\n{form.format(200, 'nan')}\n"
    failure = judge(tmp_path, {"train.log": text}).verdict.first_failure
    assert (failure.kind, failure.step) == ("nan", 200)


def test_a_kernels_check_for_nan_is_a_nan_failure(tmp_path):
    line = "Error: ../check.h:94 Assertion `false` failed. There are NAN or INF (num_nan=1) in [op=divide].\n"
    assert judge(tmp_path, {"train.log": line}).verdict.first_failure.kind == "nan"


@pytest.mark.parametrize(
    "text",
    [
        traceback("AttributeError: _ARRAY_API not found"),
        '  File "/app/train.py", line 30, in <module>\n    traceback.print_stack()\nloading the data\n',
        "Exception in thread Thread-3:\nTraceback (most recent call last):\n"
        '  File "/env/tensorboardX/event_file_writer.py", line 202, in run\n    queue.get()\nEOFError\n',
    ],
)
def test_frames_that_end_no_job_are_no_failure(tmp_path, text):
    assert answer(judge(tmp_path, {"train.log": steps() + text})) == ("ok", None)


def test_frames_and_a_message_with_no_type_are_an_error(tmp_path):
    text = steps() + traceback("the batch is empty").partition("\n")[2]
    assert judge(tmp_path, {"train.log": text}).verdict.first_failure.summary == "the batch is empty"


def mpi_error(rank):
    lines = (
        "An error occurred in MPI_Bcast",
        f"reported by process [1908146176,{rank}]",
        "MPI_ERR_OTHER: known error not in list",
    )
    return "".join(f"[node-b:4102] *** {line}\n" for line in lines)


def test_a_refused_launch_is_outlived_by_ranks_that_start_after_it(tmp_path):
    refusal = "srun: error: Unable to create step for job 7: More processors requested than permitted\n"
    ranks = "[1,0]<stderr>:opened a library\n[1,1]<stderr>:opened a library\n"
    failure = judge(tmp_path, {"job.err": refusal + ranks + mpi_error(1)}).verdict.first_failure
    assert (failure.rank, failure.host) == (1, "node-b")
    assert "MPI_ERR_OTHER" in failure.summary


@pytest.mark.parametrize(("what", "outcome"), [("STEP 7.0", "failed"), ("JOB 7", "interrupted")])
def test_an_mpi_error_explains_the_end_of_its_step_but_not_of_the_job(tmp_path, what, outcome):
    cancelled = f"slurmstepd: error: *** {what} ON node-b CANCELLED AT 2025-03-14T09:07:40 ***\n"
    assert judge(tmp_path, {"slurm-7.out": mpi_error(0) + cancelled}).verdict.outcome == outcome


def test_a_launchers_buffered_banner_starts_no_attempt(tmp_path):
    rule = "*" * 41 + "\n"
    banner = rule + "Setting OMP_NUM_THREADS environment variable for each process to be 1\n" + rule
    relay = "subprocess.CalledProcessError: Command '['python', 'a.py']' returned non-zero exit status 1."
    log = traceback("ModuleNotFoundError: No module named 'x'") * 2 + traceback(relay) + banner
    verdict = judge(tmp_path, {"nohup.out": log + "Killing subprocess 65\nKilling subprocess 66\n"}).verdict
    assert (verdict.outcome, verdict.attempts) == ("failed", 1)


def test_another_writers_line_before_the_last_line_of_source_is_not_the_message(tmp_path):
    log = (
        'Traceback (most recent call last):\n  File "train.py", line 9, in <module>\n'
        "0.5, 'rank': 0}]}\n    open(args.json)\nNameError: name 'args' is not defined\n"
    )
    assert judge(tmp_path, {"job.out": log}).verdict.first_failure.summary.startswith("NameError")


def test_the_nameless_error_that_a_parent_quotes_is_that_workers(tmp_path):
    own, other = (traceback(f"ValueError: shard {number} is empty") for number in (0, 1))
    relay = traceback("torch.multiprocessing.spawn.ProcessRaisedException: ")
    log = own + other + relay + "\n-- Process 2 terminated with the following error:\n" + own
    failure = judge(tmp_path, {"job.out": log}).verdict.first_failure
    assert (failure.rank, failure.line) == (2, own.count("\n"))


@pytest.mark.parametrize("chatter", ["using world size: 2\n--- arguments ---\n", "Layer: 1 ms\n" * 70])
def test_lines_that_tear_a_traceback_are_not_its_message(tmp_path, chatter):
    start = 'Traceback (most recent call last):\n  File "train.py", line 9, in <module>\n'
    rest = '    main()\n  File "train.py", line 5, in main\n    load()\nFileNotFoundError: vocab.json\n'
    log = start + chatter + rest + traceback("FileNotFoundError: vocab.json")
    assert "FileNotFoundError" in judge(tmp_path, {"job.out": log}).verdict.headline


def test_a_helper_that_failed_before_the_job_began_is_not_its_cause(tmp_path):
    own = each_line("[1,1]<stderr>:", traceback("StopIteration"))
    files = {
        "job.err": traceback("ModuleNotFoundError: No module named 'dataclasses'") + own,
        "job.out": each_line("[1,0]<stdout>:", steps()),
    }
    failure = judge(tmp_path, files).verdict.first_failure
    assert (failure.rank, failure.summary) == (1, "StopIteration")
