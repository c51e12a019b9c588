import pytest

from paddlelogview.base.durations import describe_duration
from paddlelogview.base.language import set_language
from paddlelogview.base.progress import Checkpoint, Progress
from paddlelogview.progress.wording import describe_checkpoint, describe_progress
from training_logs import TRACEBACK, concerns, judged, training

SAVES = {step: [f"INFO Saved checkpoint to out/checkpoint-{step}"] for step in (20, 40)}


def bar(step, total, title=""):
    return f"\r{title} 50%|#####     | {step}/{total} [{step // 60:02}:{step % 60:02}<01:00,  1.00it/s]"


def test_a_running_job_and_its_ranks(tmp_path):
    verdict = judged(tmp_path, training(50, after=SAVES), training(49))
    progress = verdict.progress
    assert (progress.state, progress.step, progress.total_steps) == ("running", 50, 5000)
    assert (progress.seconds_per_step, progress.seconds_left) == (0.5, 2475)
    assert progress.last_output == "2026-03-14 09:00:25"
    assert progress.checkpoint == Checkpoint(path="out/checkpoint-40", step=40)
    assert [(each.last_step, each.seconds_per_step) for each in verdict.ranks] == [(50, 0.5), (49, 0.5)]
    assert (verdict.concerns, verdict.advice.action) == ((), "none")
    assert describe_progress(progress, progress.last_modified + 2) == (
        "Running: step 50 of 5,000, 0.5 s a step, about 41 min left; last line 2 s ago"
    )
    assert describe_checkpoint(progress) == "Last checkpoint: out/checkpoint-40, step 40"


@pytest.mark.parametrize(
    ("steps", "age", "state", "kinds"),
    [
        (60, 0, "finished", []),
        (60, 3e5, "finished", []),
        (30, 400, "running", ["quiet"]),
        (30, 3e5, "ends", ["quiet"]),
    ],
)
def test_running_finished_and_a_log_that_just_ends(tmp_path, steps, age, state, kinds):
    verdict = judged(tmp_path, training(steps, 60), age=age)
    assert (verdict.outcome, verdict.progress.state) == ("ok", state)
    assert [kind for kind, _ in concerns(verdict)] == kinds


def test_a_job_that_goes_on_with_a_nan_is_not_finished(tmp_path):
    verdict = judged(
        tmp_path, training(50, loss=lambda step: float("nan") if step > 30 else 2.0, after=SAVES)
    )
    assert (verdict.finished, verdict.progress.state) == (False, "running")
    assert verdict.progress.checkpoint.step == 20


@pytest.mark.parametrize(
    ("last_words", "phase"),
    [
        (["INFO Saving checkpoint to out/last.pt"], "saving"),
        (["INFO Saving checkpoint to out/last.pt", "INFO Saved."], None),
        (["INFO Running evaluation", "INFO 100 samples"], "evaluating"),
    ],
)
def test_announced_work_excuses_a_silence(tmp_path, last_words, phase):
    verdict = judged(tmp_path, training(30, after={30: last_words, 29: last_words}), training(30), age=400)
    assert (verdict.progress.phase, bool(verdict.concerns)) == (phase, phase is None)


def test_a_step_ends_a_phase(tmp_path):
    assert judged(tmp_path, training(30, after={29: ["INFO Saving checkpoint"]})).progress.phase is None


def test_trainers_bar_among_those_for_data_and_evaluation(tmp_path):
    text = bar(900, 900) + "\n" + bar(4, 4, "Loading checkpoint shards:") + "\n"
    for step in (10, 20, 30):
        text += bar(step - 1, 60) + bar(step, 60) + f"{{'loss': 2.5, 'epoch': {step / 100}}}\n"
    text += bar(32, 60) + "\n" + bar(1, 8) + bar(5, 8)
    progress = judged(tmp_path, text).progress
    assert (progress.step, progress.total_steps, progress.epoch, progress.seconds_per_step) == (
        32,
        60,
        0.3,
        1,
    )


def test_a_finished_bar_with_no_loss_anywhere_is_not_training(tmp_path):
    assert judged(tmp_path, f"starting\n{bar(900, 900)}\n").progress.step is None


def test_steps_that_start_again_with_each_epoch(tmp_path):
    lines = []
    for epoch in (1, 2, 3):
        lines += [f"Epoch [{epoch}/4] step {step}/30 loss 1.5 step_time 2.0\n" for step in (10, 20, 30)]
        lines += ["Save checkpoint: out/latest\n"] * (epoch == 1) + [f"Epoch [{epoch}/4] done, loss 1.5\n"]
    progress = judged(tmp_path / "alive", "".join(lines)).progress
    assert (progress.state, progress.epoch, progress.step, progress.seconds_left) == ("running", 3, 30, 60)
    advice = judged(tmp_path / "dead", "".join(lines) + TRACEBACK.format("KeyError: 'label'")).advice
    assert advice.text.endswith("Resume from out/latest; 60 steps are lost (2 min).")


def test_the_total_may_come_from_the_settings(tmp_path):
    text = "Training starts at step 1, total steps 1000 (warmup 200)\nstep: 10  loss:  5.25  tps: 5,000\n"
    assert judged(tmp_path, text).progress.total_steps == 1000


@pytest.mark.parametrize(
    "fields", ['"msg": "step {0}/90 loss 1.5"', '"msg": "train", "step": {0}, "loss": 1.5']
)
def test_steps_in_json_lines(tmp_path, fields):
    lines = (
        f'{{"time": "2026-03-09T05:38:{step:02}.100Z", "level": "info", {fields.format(step)}}}\n'
        for step in range(20)
    )
    progress = judged(tmp_path, "".join(lines)).progress
    assert (progress.step, progress.seconds_per_step) == (19, 1)


def test_the_last_step_and_checkpoint_are_found_far_from_the_end(tmp_path):
    samples = [f"INFO sample {number}" for number in range(3000)]
    after = {2000: samples, 3001: ["INFO Save checkpoint: out/latest"], 5003: samples}
    progress = judged(tmp_path, training(5003, 9000, after=after)).progress
    assert (progress.step, progress.checkpoint) == (5003, Checkpoint(path="out/latest", step=3001))


def test_the_final_model_does_not_hide_the_checkpoint(tmp_path):
    saves = ["INFO Saving model checkpoint to out/checkpoint-60", "INFO Saving model checkpoint to out"]
    saves += ["INFO Model weights saved in out/model.safetensors"]
    assert (
        judged(tmp_path, training(60, 60, after={60: saves})).progress.checkpoint.path == "out/checkpoint-60"
    )


def test_a_checkpoint_whose_saving_failed_is_not_offered(tmp_path):
    text = training(60, after=SAVES | {60: ["INFO Saving checkpoint to out/checkpoint-60"]})
    verdict = judged(tmp_path, text + TRACEBACK.format("OSError: [Errno 28] No space left on device"))
    assert verdict.progress.checkpoint.step == 40


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(2.9, "2 s"), (119, "119 s"), (600, "10 min"), (32_040, "8 h 54 min"), (3e5, "3 days")],
)
def test_durations(seconds, words):
    assert describe_duration(seconds) == words


def test_the_sentence_in_chinese():
    set_language("zh")
    progress = Progress(state="ends", step=52, total_steps=5000, last_modified=0)
    assert describe_progress(progress, 3e5) == "日志到此中断：第 52 步（共 5,000 步）；最后一行在 3 天前"
