"""Colours, fonts and the look of each role. Colour means state, never rank number."""

import functools
from dataclasses import dataclass

from PySide6.QtCore import QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPainterPath, QPixmap, QPolygonF

from ....viewmodel.ranks_standing import Standing, standing_word


@dataclass(frozen=True, kw_only=True)
class Colours:
    """A theme's colours, as `#rrggbb`. Those for text have a contrast of 4.5 or more on its backgrounds."""

    dark: bool
    window: str
    base: str
    """Behind logs, plots and lists."""
    raised: str
    """Behind gutters, fold rows, chips and code."""
    border: str
    text: str
    muted: str
    faint: str
    """For what is disabled or only decorates; the one colour that need not be easy to read."""
    accent: str
    """Links, focus and marks that the user made."""
    selection: str
    current_line: str
    match: str
    current_match: str
    """These four lie behind ordinary text."""
    error: str
    warning: str
    success: str
    silent: str
    error_fill: str
    warning_fill: str
    success_fill: str
    accent_fill: str
    ansi: tuple[str, ...]
    """Black, red, green, yellow, blue, magenta, cyan and white, as text. Also for syntax and for plots."""


LIGHT = Colours(
    dark=False,
    window="#f5f6f8",
    base="#ffffff",
    raised="#eceff3",
    border="#d6dae1",
    text="#1c2128",
    muted="#5b6573",
    faint="#a3abb7",
    accent="#1d5fd6",
    selection="#c9ddff",
    current_line="#eef4ff",
    match="#fff0a3",
    current_match="#ffc561",
    error="#c4202f",
    warning="#955800",
    success="#18753a",
    silent="#7b3fc9",
    error_fill="#fdeeee",
    warning_fill="#fff5df",
    success_fill="#e9f7ed",
    accent_fill="#e7efff",
    ansi=("#1c2128", "#c4202f", "#18753a", "#856200", "#1d5fd6", "#9333b8", "#0b7285", "#5b6573"),
)
DARK = Colours(
    dark=True,
    window="#1d2128",
    base="#14171c",
    raised="#272c35",
    border="#373e4a",
    text="#e0e4ea",
    muted="#9aa4b2",
    faint="#5d6675",
    accent="#72aaff",
    selection="#28497a",
    current_line="#1c2635",
    match="#564712",
    current_match="#8a5300",
    error="#ff8585",
    warning="#e9b254",
    success="#62cc85",
    silent="#c29bff",
    error_fill="#371e23",
    warning_fill="#342a17",
    success_fill="#182e21",
    accent_fill="#1e2e48",
    ansi=("#9aa4b2", "#ff8585", "#62cc85", "#e3c55f", "#72aaff", "#d79bf5", "#56c8d8", "#e0e4ea"),
)

_CORNERS: dict[Standing, tuple[tuple[float, float], ...]] = {
    "victim": ((0, -0.48), (0.52, 0.42), (-0.52, 0.42)),
    "concern": ((0, 0.5), (0.52, -0.4), (-0.52, -0.4)),
    "stopped": ((-0.4, -0.4), (0.4, -0.4), (0.4, 0.4), (-0.4, 0.4)),
    "silent": ((0, -0.54), (0.54, 0), (0, 0.54), (-0.54, 0)),
    "unseen": ((-0.42, -0.1), (0.42, -0.1), (0.42, 0.1), (-0.42, 0.1)),
    "finished": ((-0.54, 0.06), (-0.36, -0.12), (-0.16, 0.08), (0.38, -0.44), (0.56, -0.26), (-0.16, 0.44)),
    "cause": (
        *((-0.5, -0.3), (-0.3, -0.5), (0, -0.2), (0.3, -0.5), (0.5, -0.3), (0.2, 0)),
        *((0.5, 0.3), (0.3, 0.5), (0, 0.2), (-0.3, 0.5), (-0.5, 0.3), (-0.2, 0)),
    ),
}
role_word = standing_word
_LOG_FAMILIES = ("JetBrains Mono", "Cascadia Mono", "SF Mono", "Menlo", "Consolas", "DejaVu Sans Mono")


class _Theme(QObject):
    changed = Signal()
    colours = LIGHT


_theme = _Theme()
changed = _theme.changed
"""Connect a widget's method to this if it keeps colours; one that asks while painting need not."""


def colours() -> Colours:
    return _theme.colours


def use(new: Colours) -> None:
    if new is not _theme.colours:
        _theme.colours = new
        changed.emit()


def log_font(zoom: int = 0) -> QFont:
    """The fixed-width font, `zoom` points above the usual size."""
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setFamilies([*_installed_log_families(), font.family()])
    font.setStyleHint(QFont.StyleHint.Monospace)
    font.setStyleStrategy(QFont.StyleStrategy.PreferNoShaping)  # `!=` must not turn into one sign
    font.setPointSizeF(max(5.0, QFont().pointSizeF() - 1 + zoom))
    return font


@functools.cache
def _installed_log_families() -> list[str]:
    installed = set(QFontDatabase.families())
    return [family for family in _LOG_FAMILIES if family in installed]


def role_colour(role: Standing) -> QColor:
    now = colours()
    troubled = {"cause": now.error, "silent": now.silent, "victim": now.warning, "concern": now.warning}
    working = dict.fromkeys(("fine", "running", "finished"), now.success)
    return QColor((troubled | working).get(role, now.muted))


@functools.cache
def role_shape(role: Standing) -> QPainterPath:
    """A role's outline, one unit wide around the origin, so that pyqtgraph takes it as a symbol."""
    path = QPainterPath()
    if role in _CORNERS:
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in _CORNERS[role]]))
        path.closeSubpath()
    else:
        path.addEllipse(QPointF(0, 0), 0.42, 0.42)
    if role == "ends":
        path.addEllipse(QPointF(0, 0), 0.27, 0.27)  # a ring
    return path


def paint_role(painter: QPainter, role: Standing, box: QRectF, colour: QColor | None = None) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(box.center())
    painter.scale(box.width(), box.height())
    painter.fillPath(role_shape(role), colour or role_colour(role))
    painter.restore()


def role_icon(role: Standing) -> QIcon:
    return _role_icon(role, role_colour(role).name())


@functools.cache
def _role_icon(role: Standing, colour: str) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        paint_role(painter, role, QRectF(11, 11, 42, 42), QColor(colour))
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
