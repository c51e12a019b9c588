"""The menu that says how a metric is plotted."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from .....base.language import tr
from .....insights.metrics.plotting import PlotChoices
from ...text import plain_menu_text
from ...widgets import action

_SMOOTHING_WIDTHS = (5, 20, 100)
_MOST_LISTED = 60


class PlotOptions(QMenu):
    changed = Signal()

    def __init__(
        self,
        choices: PlotChoices,
        go_to_step: Callable[[], object],
        save: Callable[[], object],
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.choices = choices
        self._names: Sequence[str] = ()
        self.smoothing = self.addMenu(tr("Smoothing"))
        group = QActionGroup(self)
        for width in (1, *_SMOOTHING_WIDTHS):
            text = tr("None") if width == 1 else tr("Mean of the last {count} readings", count=width)
            entry = action(self, text, partial(self.change, smoothing=width), checked=width == 1)
            self.smoothing.addAction(group.addAction(entry))
        self.logarithmic = self._switch("logarithmic", tr("Logarithmic axis"))
        self.by_time = self._switch("by_time", tr("Time along x"))
        self.mean = self._switch("mean", tr("Mean over ranks"))
        self.every_attempt = self._switch("every_attempt", tr("All attempts"))
        self.companions = self.addMenu(tr("Also plot"))
        self.companions.aboutToShow.connect(self._list_companions)
        self.addSeparator()
        self.go_to_step = action(self, tr("Go to a step…"), go_to_step)
        self.save = action(self, tr("Save as an image…"), save)
        self.addActions([self.go_to_step, self.save])

    def change(self, **values: Any) -> None:
        self.choices = replace(self.choices, **values)
        self.changed.emit()

    def offer(
        self, other_names: Sequence[str], *, has_times: bool, has_ranks: bool, has_attempts: bool
    ) -> None:
        """Enable only the choices that would change this plot."""
        self._names = other_names[:_MOST_LISTED]
        self.companions.setEnabled(bool(other_names))
        self.by_time.setEnabled(has_times)
        self.mean.setEnabled(has_ranks)
        self.every_attempt.setEnabled(has_attempts)

    def _switch(self, name: str, text: str) -> QAction:
        def toggle() -> None:
            self.change(**{name: switch.isChecked()})

        switch = action(self, text, toggle, checked=getattr(self.choices, name))
        self.addAction(switch)
        return switch

    def _list_companions(self) -> None:
        self.companions.clear()
        for name in self._names:
            is_shown = name in self.choices.companions
            toggle = partial(self._toggle_companion, name)
            self.companions.addAction(
                action(self.companions, plain_menu_text(name), toggle, checked=is_shown)
            )

    def _toggle_companion(self, name: str) -> None:
        shown = self.choices.companions
        self.change(
            companions=tuple(each for each in shown if each != name) if name in shown else (*shown, name)
        )
