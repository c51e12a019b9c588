import random

import pytest

from training_logs import TRACEBACK, concerns, judged, training


def line_of(folder, concern):
    return (folder / concern.file).read_text().splitlines()[concern.line - 1]


def test_a_rank_that_loads_data_slowly(tmp_path):
    verdict = judged(tmp_path, *(training(30, data_time=0.3 if rank == 2 else 0.01) for rank in range(4)))
    assert (concerns(verdict), verdict.outcome, verdict.advice.action) == (
        [("slow_rank", 2)],
        "ok",
        "inspect",
    )
    assert (
        verdict.concerns[0].text
        == "Rank 2: loading data takes 0.3 s a step, against 0.01 s on the other ranks"
    )


def test_a_slow_host_is_one_concern(tmp_path):
    ranks = [
        training(30, data_time=0.3 if rank > 3 else 0.01, tag=f"10.0.0.{rank // 2}: [rank{rank}]: ")
        for rank in range(6)
    ]
    (concern,) = judged(tmp_path, **{"console.log": "".join(ranks)}).concerns
    assert concern.text.startswith("Ranks 4-5 on 10.0.0.2: ")


def test_a_slowdown_links_to_where_it_began(tmp_path):
    verdict = judged(tmp_path, training(6000, 9000, pace=lambda step: 2 if step > 5900 else 0.5))
    assert concerns(verdict) == [("slowdown", None)]
    assert "step 5901/" in line_of(tmp_path, verdict.concerns[0])


def test_a_rank_far_behind_a_moving_job(tmp_path):
    assert concerns(judged(tmp_path, training(400), training(20), training(399))) == [("behind", 1)]


def test_one_step_behind_counts_once_the_job_is_still(tmp_path):
    ranks = training(52), training(52), training(51)
    assert concerns(judged(tmp_path / "moving", *ranks)) == []
    assert concerns(judged(tmp_path / "still", *ranks, age=400)) == [("quiet", None), ("behind", 2)]


@pytest.mark.parametrize(
    ("loss", "words"),
    [
        (lambda step: 20 / (step + 4) + 1 if step < 80 else 7.5, "diverges"),
        (lambda step: 20 / (step + 4) + 1 if step != 80 else 9.0, "spiked"),
    ],
)
def test_a_loss_that_rises(tmp_path, loss, words):
    (concern,) = judged(tmp_path, training(120, loss=loss)).concerns
    assert (concern.kind, words in concern.text) == ("loss", True)
    assert "step 80/" in line_of(tmp_path, concern)


@pytest.mark.parametrize(
    "error",
    ["2026-03-14 09:00:00,000 ERROR cannot decode image 7.jpg\n", TRACEBACK.format("OSError: bad image")],
)
def test_a_flood_of_errors(tmp_path, error):
    lines = training(90).splitlines(keepends=True)
    verdict = judged(tmp_path, "".join(line + error * (number < 60) for number, line in enumerate(lines)))
    assert (verdict.outcome, concerns(verdict)) == ("ok", [("errors", 0)])


NOISE = random.Random(7)
HEALTHY = {
    "a slow warm-up": lambda: [training(200, pace=lambda step: 30 if step < 4 else 0.5)],
    "a quick warm-up": lambda: [training(300, pace=lambda step: 0.1 if step < 20 else 0.5)],
    "frequent saves": lambda: [training(200, pace=lambda step: 40 if step > 100 and step % 10 == 0 else 0.5)],
    "a loss near zero": lambda: [training(300, loss=lambda step: 3 / step**2 + 0.01 * (step > 280))],
    "batches of one": lambda: [training(2000, loss=lambda step: NOISE.expovariate(1))],
    "a policy": lambda: [training(200, loss=lambda step: step / 10).replace("data_time", "reward")],
    "a second fold": lambda: [training(200) + training(8)],
    "a rank that logs rarely": lambda: [training(699), training(699), training(699, every=100)],
    "a rank whose lines are in a buffer": lambda: [training(200), training(200), training(130)],
    "only rank 0 logs": lambda: [training(400), "started\n", "started\n"],
    "loading that costs nothing": lambda: [training(30, data_time=each) for each in (0.001, 0.001, 0.02)],
    "a few errors": lambda: [training(99, after={step: ["ERROR retrying"] for step in (9, 30, 70)})],
}


@pytest.mark.parametrize("name", HEALTHY)
def test_a_healthy_run_raises_none(tmp_path, name):
    assert judged(tmp_path, *HEALTHY[name]()).concerns == ()
