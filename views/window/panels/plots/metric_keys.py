"""The colours of a metric's plot, and the legend that explains them."""

from .....base.language import tr
from .....insights.metrics.chart import EMPHASES, Chart, Emphasis
from .....insights.metrics.landmarks import LandmarkKind
from .....insights.metrics.series import describe_axis
from ... import theme
from ..outline import name_ranks
from .legend import Key

_COMPANION_HUES = (5, 6, 2, 3)
"""Magenta, cyan, green and yellow among the theme's terminal colours. Red and blue mean a state."""


def emphasis_colour(emphasis: Emphasis, alone: bool) -> str:
    colours = theme.colours()
    by_state = {
        "suspect": colours.error,
        "slow": colours.warning,
        "selected": colours.accent,
        "mean": colours.text,
    }
    return by_state.get(emphasis, colours.accent if alone else colours.muted)


def companion_colour(place: int) -> str:
    return theme.colours().ansi[_COMPANION_HUES[place % len(_COMPANION_HUES)]]


def landmark_colour(kind: LandmarkKind) -> str:
    return theme.colours().success if kind == "checkpoint" else theme.colours().silent


def keys_of(chart: Chart) -> list[Key]:
    keys = []
    for place, companion in enumerate(chart.companions):
        name = companion.name if companion.shares_scale else tr("{name}, own scale", name=companion.name)
        keys.append(Key(name, companion_colour(place)))
    if "mean" in chart.lines:
        keys.append(Key(tr("mean"), emphasis_colour("mean", alone=False)))
    for emphasis in reversed(EMPHASES):
        if ranks := chart.ranks.get(emphasis):
            text = tr("{ranks}, slow", ranks=name_ranks(ranks)) if emphasis == "slow" else name_ranks(ranks)
            keys.append(Key(text, emphasis_colour(emphasis, len(chart.metric.series) == 1)))
    if len(chart.broken):
        keys.append(Key("NaN", theme.colours().error, "cause"))
    marked: dict[LandmarkKind, str] = {"checkpoint": tr("checkpoint"), "restart": tr("restart")}
    kinds = {each.kind for each in chart.landmarks}
    keys += [Key(text, landmark_colour(kind)) for kind, text in marked.items() if kind in kinds]
    axis = describe_axis(chart.metric.axis)
    return [*keys, Key(tr("{what}, smoothed", what=axis) if chart.smoothing > 1 else axis, "")]
