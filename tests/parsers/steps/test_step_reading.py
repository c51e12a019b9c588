import tomllib

import pytest

from paddlelogview.config.steps import step_reader
from paddlelogview.parsers.steps.model import Saved, Step
from paddlelogview.resources import RESOURCES

EXAMPLES = tomllib.loads((RESOURCES / "progress.toml").read_text("utf-8"))["example"]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["about"])
def test_example(example):
    reader, line = step_reader(), example["line"]
    step, saved = example.get("step"), example.get("saved")
    expected = step and Step(**{"nan": False if "loss" in step else None} | step)
    assert reader.last(line) == expected
    assert reader.checkpoint(line) == (
        None if saved is None else Saved(**{"path": None, "step": None} | saved)
    )
    assert reader.planned_steps(line) == example.get("planned_steps")
    if not step:
        assert reader.phase(line) == example.get("phase")


def test_a_bar_that_was_redrawn_very_often_is_sampled_up_to_its_last_state():
    states = [f"Epoch 0:  50%|#####     | {step}/9000 [00:01<00:01, 5.00it/s]" for step in range(5000)]
    numbers = [step.number for step in step_reader().steps("\r".join(states))]
    assert (numbers[0], numbers[-3:], numbers == sorted(numbers)) == (0, [4997, 4998, 4999], True)
    assert len(numbers) < 100


@pytest.mark.parametrize(
    "loss", ["nan", "nanxxx", "-nan", "inf", "NaN", "[nan]", "tensor(nan, device='cuda:0')"]
)
def test_spellings_of_a_lost_loss(loss):
    assert step_reader().last(f"step 3, loss: {loss}").nan


def test_a_part_of_the_loss_may_be_nan():
    assert step_reader().last("step 3, loss_mask: nan, loss: 2.5").nan is False
