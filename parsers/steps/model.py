"""What one line says of a job's progress."""

from typing import Literal, NamedTuple

Phase = Literal["saving", "evaluating", "compiling", "loading"]
"""Work between steps, during which a healthy job may be silent."""


class Step(NamedTuple):
    """A training line, or one state of a training bar. What it does not print is None."""

    number: int | None = None
    total: int | None = None
    epoch: float | None = None
    total_epochs: int | None = None
    rank: int | None = None
    """As the message itself states it."""
    loss: float | None = None
    seconds: float | None = None
    """What the step took."""
    data_seconds: float | None = None
    seconds_left: float | None = None
    elapsed: float | None = None
    """Seconds since its bar began."""
    nan: bool | None = None
    """The loss is NaN or infinite. None if the line gives no loss."""
    should_fall: bool = False
    """The loss is the whole loss, and of a kind that falls: no part of one, and no policy's or GAN's."""
    is_bare_bar: bool = False
    """A bar with no title and no loss. Only the lines around it tell whether it counts training steps."""

    @property
    def position(self) -> tuple[float, int]:
        """Orders the steps of one run."""
        return self.epoch or 0, self.number or 0


class Saved(NamedTuple):
    """A checkpoint that a line names."""

    path: str | None
    step: int | None
    resumed: bool = False
    """It was read, not written."""
