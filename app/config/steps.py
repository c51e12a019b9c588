"""Load the patterns that read step lines."""

import tomllib
from functools import cache

from ..parsers.steps.reading import StepReader
from ..resources import RESOURCES


@cache
def step_reader() -> StepReader:
    # The examples, at the end, are for the tests.
    patterns, _, _ = (RESOURCES / "progress.toml").read_text("utf-8").partition("\n[[example]]")
    return StepReader(tomllib.loads(patterns))
