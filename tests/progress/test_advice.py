import pytest

from paddlelogview.base.progress import Checkpoint, Progress
from paddlelogview.base.verdict import Failure, LastCollective, RankState, Verdict
from paddlelogview.diagnosis.model import AttemptResult, Diagnosis
from paddlelogview.progress.advice import advise, with_host_record
from paddlelogview.progress.checkpoints import SavePoint
from training_logs import TRACEBACK, judged, training

CHECKPOINT = Checkpoint(path="out/checkpoint-1500", step=1500)


def attempt(summary="RuntimeError: broken", kind="exception", trouble=None, host="gpu06", step=1840, **more):
    failure = Failure(kind=kind, summary=summary, rank=2, host=host, step=step, device="4")
    return AttemptResult(
        failure=failure, trouble=trouble, **{"failed_hosts": (host,), "is_own_error": True} | more
    )


def advice_on(*results, causes=(2,), hosts=("gpu05", "gpu06"), outcome="failed", **fields):
    ranks = tuple(
        RankState(rank=rank, role="cause" if rank in causes else "victim", host=hosts[rank // 2])
        for rank in range(4)
    )
    verdict = Verdict(
        outcome=outcome,
        headline="",
        confidence="high",
        first_failure=results[-1].failure,
        trouble=results[-1].trouble,
        attempt=len(results),
        ranks=ranks,
        progress=Progress(state="failed", step=1840, seconds_per_step=2, checkpoint=CHECKPOINT),
        **fields,
    )
    return advise(Diagnosis(verdict=verdict, attempt_results=results), SavePoint(CHECKPOINT, 340))


def test_faulty_hardware_is_drained_with_all_that_a_ticket_needs():
    advice = advice_on(attempt(trouble="hardware", bus_id="3b:00"))
    assert (advice.action, advice.host, advice.device) == ("drain", "gpu06", "4")
    assert advice.text == (
        "Drain gpu06, and run without it. The fault is in device 4, bus id 3b:00. "
        "Resume from out/checkpoint-1500; 340 steps are lost (11 min)."
    )


@pytest.mark.parametrize(
    ("kind", "trouble", "action", "words"),
    [
        ("exception", None, "fix", "would fail again"),
        ("exception", "environment", "fix", "installation"),
        ("oom", "memory", "fix", "less memory"),
        ("nan", None, "fix", "learning rate"),
        ("exception", "network", "restart", "NCCL_DEBUG"),
        ("signal", "scheduler", "restart", "Submit"),
        ("killed", None, "inspect", "dmesg"),
        ("signal", None, "inspect", "PYTHONFAULTHANDLER"),
        ("hang", "scheduler", "inspect", "--capture-stacks"),
    ],
)
def test_each_kind_of_failure(kind, trouble, action, words):
    advice = advice_on(attempt(kind=kind, trouble=trouble))
    assert (advice.action, words in advice.text) == (action, True)


def test_victims_alone_cannot_tell_and_an_interruption_needs_only_a_restart():
    assert advice_on(attempt(is_own_error=False), causes=()).action == "inspect"
    assert advice_on(attempt(kind="signal"), outcome="interrupted").action == "restart"


def test_the_same_error_at_the_same_step_twice_means_fix():
    crash = {"kind": "signal", "host": "gpu05"}
    assert advice_on(attempt("SIGSEGV at 0x7f", **crash), attempt("SIGSEGV at 0xa1", **crash)).action == "fix"
    assert advice_on(attempt("SIGSEGV", step=7, **crash), attempt("SIGSEGV", **crash)).action == "inspect"


def test_different_errors_on_one_host_mean_drain():
    errors = attempt("SIGBUS", kind="signal", step=9), attempt("CUDA error: launch failure", trouble="code")
    assert (advice_on(*errors).action, advice_on(*errors).host) == ("drain", "gpu06")
    assert advice_on(*errors, hosts=("gpu06", "gpu06")).action == "fix"
    assert (
        advice_on(attempt("KeyError", trouble="code"), attempt("TypeError", trouble="code")).action == "fix"
    )


def test_failures_confined_to_one_node_point_at_it():
    assert advice_on(attempt(trouble="data"), causes=(2, 3)).action == "drain"
    assert advice_on(attempt(failed_hosts=("gpu05", "gpu06")), causes=(1, 2, 3)).action == "fix"
    assert advice_on(attempt(kind="oom", trouble="memory"), causes=(2, 3)).action == "fix"


def test_collectives_that_differ_need_a_fix_but_a_rank_that_is_behind_does_not():
    def calls(sequence, operation):
        usual = LastCollective(rank=0, group="0", sequence=9, operation="all_reduce")
        return usual, LastCollective(rank=2, group="0", sequence=sequence, operation=operation, odd=True)

    assert advice_on(attempt(kind="hang"), collectives=calls(9, "broadcast")).action == "fix"
    assert advice_on(attempt(kind="hang"), collectives=calls(8, "broadcast")).action == "inspect"


def test_other_jobs_failures_on_a_host_turn_the_advice_to_drain(tmp_path):
    text = training(30, after={20: ["INFO Saved checkpoint to out/a.pt"]}) + TRACEBACK.format("KeyError: 'x'")
    verdict = judged(tmp_path, text)
    assert verdict.advice.action == "fix"
    assert verdict.advice.text.endswith("Resume from out/a.pt; 10 steps are lost (5 s).")
    advice = with_host_record(verdict, "gpu06", blamed_in=4, used_by=5).advice
    assert (advice.action, advice.host) == ("drain", "gpu06")
    assert "gpu06 is blamed in 4 of the 5 jobs that used it. Resume from out/a.pt" in advice.text
