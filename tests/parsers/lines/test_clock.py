import pytest

from paddlelogview.parsers.lines.clock import are_separate_runs

HOUR = 3600


@pytest.mark.parametrize(
    ("gap", "between_starts", "separate"),
    [
        (-60, 5, False),
        (500, 4000, False),
        (900, 4500, True),
        (7 * HOUR, 8 * HOUR + 20, False),
        (7 * HOUR, -8 * HOUR, False),
        (47 * HOUR, 48 * HOUR, True),
    ],
)
def test_a_gap_separates_runs_unless_a_zone_explains_it(gap, between_starts, separate):
    assert are_separate_runs(gap, between_starts) == separate
