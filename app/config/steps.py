"""Load the patterns that read step lines."""

from functools import cache

from ..base.cache import parse_shipped
from ..parsers.steps.reading import StepReader
from ..resources import RESOURCES


@cache
def step_reader() -> StepReader:
    # The examples, at the end, are for the tests.
    patterns, _, _ = (RESOURCES / "progress.toml").read_text("utf-8").partition("\n[[example]]")
    return StepReader(parse_shipped(patterns))
