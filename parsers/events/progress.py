"""Lines that show that training goes on, and the step and loss that they give."""

import re
from typing import NamedTuple

from ..lines.line import Line

NAN_TEXTS = (
    "loss: nan", "loss=nan", "loss = nan", "loss nan", "loss:nan", "loss: inf", "loss=inf", "Loss: nan",
    "Loss nan", "ost nan", ": nan", "= nan", "'nan'", "[nan]", ": NaN", "=NaN", ": NAN", "-nan",
)  # fmt: skip
_LOSS = re.compile(
    r"(?i:(?<!best[_ ])(?<!min[_ ])loss|(?<![a-z_])cost|损失)"
    r"(\w{0,20})['\"]?(?: is)?(?: ?[:=] ?| )\s{0,8}['\"\[]{0,2}(?:tensor\()?"
    r"(?:([-+]?(?i:nan|inf(?![a-z])))|[-+]?\d+\.\d)"
)
_STEPS = (
    re.compile(
        r"(?i:global_step|(?<![a-z_])(?:step|iter|iteration"
        r"|batch)(?:_id)?)['\"]?[ :=\[]{1,12}(\d{1,12})(?![\d.]*\.\d)"
    ),
    re.compile(r"[\[|] *(\d{1,12})/ *\d+[\] ]"),
)
_EPOCH = re.compile(r"(?i:epoch|pass)['\"]?[ :=\[]{1,4}(\d{1,9}(?:\.\d{1,9})?)")
_RATE = re.compile(r"it/s|s/it|\b(?:ips|eta|ETA|lr|acc|speed)\b")
_SPEAKER = re.compile(r"\[(?i:rank)[ :=_]{0,2}(\d{1,6})(?:/\d+)?\]")
_HEAD = 600


class Progress(NamedTuple):
    line: Line
    epoch: float | None
    step: int | None
    nan: bool | None
    """None if the line gives no loss."""

    @property
    def position(self) -> tuple[float, int]:
        """Orders the steps of one run."""
        return self.epoch or 0, self.step or 0


def read_progress(line: Line) -> Progress | None:
    text = line.message[:_HEAD]
    found = _LOSS.findall(text) if "oss" in text or "ost" in text or "损" in text else []
    # The total counts, if the line gives one: a part of it can be NaN by design.
    losses = [nan for suffix, nan in found if not suffix] or [nan for _, nan in found]
    if not losses and not _RATE.search(text):
        return None
    step = _STEPS[0].search(text) or _STEPS[1].search(text)
    epoch = _EPOCH.search(text)
    # A lone `loss_weight: 1.0` is a setting, and so is a line of arguments.
    if not (step or epoch or (losses and text.count(".") > 1)) or text.startswith("Namespace("):
        return None
    # Lightning's bar shows `loss=nan` for as long as a script logs its loss under a name of its own.
    nan = all(losses) if "v_num=" in text else any(losses)
    return Progress(line, epoch and float(epoch[1]), step and int(step[1]), nan if losses else None)


def speaker_of(line: Line) -> int | None:
    """The rank that a script's own message begins with. In c10's messages that is a group's rank."""
    found = _SPEAKER.match(line.message) if line.prefix.format != "c10" else None
    return int(found[1]) if found else None
