from dataclasses import replace

import pytest

from paddlelogview.annotations.model import Annotation, Annotations
from paddlelogview.base.progress import Advice, Concern, Progress
from paddlelogview.viewmodel.banner import describe_banner
from report_samples import write_run
from support import load


@pytest.fixture(scope="module")
def failed(tmp_path_factory):
    return load(write_run(tmp_path_factory.mktemp("run")))


def having(snapshot, **fields):
    verdict = replace(snapshot.verdict, **fields)
    return replace(snapshot, diagnosis=replace(snapshot.diagnosis, verdict=verdict))


def healthy(snapshot, state, concerns=()):
    progress = Progress(state=state, step=12, total_steps=60, last_modified=1000.0)
    return having(snapshot, outcome="ok", first_failure=None, progress=progress, concerns=concerns)


@pytest.mark.parametrize(
    ("state", "tone", "title"),
    [
        ("running", "success", "Running: step 12 of 60; last line 2 s ago"),
        ("finished", "success", "Finished: step 12 of 60"),
        ("ends", "neutral", "The log just ends: step 12 of 60; last line 2 s ago"),
    ],
)
def test_green_means_that_the_job_was_seen_to_work(failed, state, tone, title):
    text = describe_banner(healthy(failed, state), Annotations(), now=1002.0)
    assert (text.tone, text.title) == (tone, title)


def test_a_concern_takes_the_green_away(failed):
    snapshot = healthy(failed, "running", (Concern(kind="loss", text="The loss diverges"),))
    assert describe_banner(snapshot, Annotations()).tone == "warning"


def test_a_verdict_on_part_of_a_run_says_so_and_gives_no_advice(failed):
    snapshot = having(failed, advice=Advice(action="drain", text="Drain gpu06."))
    whole = describe_banner(snapshot, Annotations())
    assert (whole.tone, whole.action, whole.advice) == ("error", "Drain", "Drain gpu06.")
    part = describe_banner(replace(snapshot, preview=True, progress=0.2), Annotations())
    assert (part.tone, part.title, part.advice) == ("neutral", f"Still reading. So far: {whole.title}", "")


def test_our_advice_goes_when_the_user_blames_another_rank(failed):
    cause = Annotation(id="", kind="cause", rank=2)
    verdict = having(failed, advice=Advice(action="drain", text="Drain gpu06.")).verdict
    assert Annotations(cause=cause).overrule(verdict).advice == Advice()
    assert Annotations(cause=replace(cause, rank=1)).overrule(verdict).advice == verdict.advice
