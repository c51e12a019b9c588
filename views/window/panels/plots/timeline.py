"""A lane a rank: when it wrote, warned and failed."""

from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox

from .....base.language import tr
from .....base.verdict import ROLES
from .....insights.timeline.builder import Timeline, TimelineBuilder, line_near
from .....insights.timeline.picture import is_crowded
from .....runs.snapshot import Snapshot
from ... import theme
from ...background import Task, Worker
from ...text import plain_tooltip
from ...widgets import button
from ..insight import InsightPanel, Job
from .legend import Key, Legend

if TYPE_CHECKING:
    from .timeline_plot import TimelinePlot

_Drawn = tuple[Snapshot, Timeline, Timeline | None]


class TimelinePanel(InsightPanel):
    def __init__(self) -> None:
        super().__init__(tr("Timeline"))
        self.plot: TimelinePlot | None = None
        self._builder = TimelineBuilder()
        self._drawn: _Drawn | None = None
        self._selected: int | None = None
        self._finder = Worker(self)
        self.legend = Legend()
        self.all_button = button(tr("Show all"), self._show_all, "link")
        self.by_line = QCheckBox(tr("By line"))
        self.by_line.setToolTip(plain_tooltip(tr("Lay each log out by line number instead of by time")))
        self.by_line.clicked.connect(self._on_axis_chosen)
        self.header.addWidget(self.legend, 1)
        self.header.addWidget(self.all_button)
        self.header.addWidget(self.by_line)
        self.all_button.hide()
        theme.changed.connect(self._show_legend)

    def select_rank(self, rank: int | None) -> None:
        self._selected = rank
        if self.plot is not None and self._drawn is not None:
            self.plot.show_timeline(*self._drawn[1:], rank)

    def _job(self, snapshot: Snapshot) -> Job:
        builder, window = self._builder, self.plot.window_in_view() if self.plot else None

        def job(task: Task) -> _Drawn:
            import_module(f"{__package__}.timeline_plot")
            task.post(self._ensure_plot)
            whole = builder.update(snapshot, task.cancel)
            detail = (
                TimelineBuilder(not whole.timed, window).update(snapshot, task.cancel) if window else None
            )
            return snapshot, whole, detail

        return job

    def _show(self, result: _Drawn) -> None:
        _, whole, detail = self._drawn = result
        self.say_instead("" if whole.lanes else tr("Nothing has been logged yet."))
        if whole.lanes:
            plot = self._ensure_plot()
            plot.show_timeline(whole, detail, self._selected)
            self.all_button.setVisible(plot.is_zoomed)
        has_no_times = not whole.timed and not self._builder.by_line
        self.by_line.setChecked(not whole.timed)
        self.by_line.setEnabled(not has_no_times)
        self.by_line.setText(tr("By line: no times in these logs") if has_no_times else tr("By line"))
        self._show_legend()

    def _ensure_plot(self) -> "TimelinePlot":
        """Best called while the worker is busy: making and drawing a plot together stalls the window."""
        from .timeline_plot import TimelinePlot

        if self.plot is None:
            self.plot = TimelinePlot()
            self.plot.line_requested.connect(self.line_requested)
            self.plot.place_requested.connect(self._go_to_place)
            self.plot.zoomed.connect(self.refresh)
            self.add_to_body(self.plot)
        return self.plot

    def _show_legend(self) -> None:
        colours = theme.colours()
        roles = {mark.role for mark in self._drawn[1].marks} if self._drawn else set()
        keys = [
            Key(theme.role_word(role), theme.role_colour(role).name(), role)
            for role in ROLES
            if role in roles - {"fine"}
        ]
        keys += [Key(tr("carried on"), colours.muted, "fine")] * ("fine" in roles)
        keys += [Key(tr("errors"), colours.error), Key(tr("warnings"), colours.warning)]
        if self._drawn and is_crowded(self._drawn[1]):
            keys.append(Key(tr("quiet while others write"), colours.silent))
        self.legend.show_keys([*keys, Key(tr("output"), colours.accent)])

    def _show_all(self) -> None:
        if self.plot is not None:
            self.plot.show_all()

    def _on_axis_chosen(self, by_line: bool) -> None:
        self._builder = TimelineBuilder(by_line)
        self._show_all()

    def _go_to_place(self, lanes: range, position: int, reach: int) -> None:
        if self._drawn is not None:
            snapshot, whole, _ = self._drawn
            self._finder.submit(
                lambda _: line_near(snapshot, whole, lanes, position, reach), self._go_to_line
            )

    def _go_to_line(self, line_id: int | None) -> None:
        if line_id is not None:
            self.line_requested.emit(line_id)
