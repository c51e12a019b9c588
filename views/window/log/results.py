"""The search's hits from all ranks, with the lines around them."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QSpinBox,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from ....base.language import tr
from ....viewmodel.browser import Browser
from ....viewmodel.marks import SearchHits
from ....viewmodel.pages import START
from ....viewmodel.sheet import Sheet, SheetMaker
from ....viewmodel.viewport import Jump, Viewport
from ..background import WindowLoop, Worker
from ..text import plain_label
from .buttons import tool_button
from .view import LogView

_ALL = "all"
_MOST_CONTEXT = 9


class ResultsPane(QWidget):
    def __init__(self, browser: Browser, switch: QAction) -> None:
        """It shows while there is a search and `switch` is on."""
        super().__init__()
        self.hide()
        self._browser, self._switch = browser, switch
        self._viewport = Viewport(WindowLoop(self), can_follow=False)
        self.view = LogView(tr("Search results"), self._viewport)
        self.counts = QListWidget()
        self.counts.setAccessibleName(tr("Hits by rank"))
        self.counts.setUniformItemSizes(True)
        self.counts.setFrameShape(QListWidget.Shape.NoFrame)
        self.context = QSpinBox()
        self.context.setRange(0, _MOST_CONTEXT)
        self.context.setValue(1)
        self.context.setAccessibleName(tr("Lines of context"))
        self.close_button = tool_button("×", tr("Close the results"))
        self._hits: SearchHits | None = None
        self._listed: list[int | str | None] = []
        self._maker: SheetMaker | None = None
        self._worker = Worker(self)
        self._arrange()
        self.counts.currentRowChanged.connect(self._show_chosen)
        self.context.valueChanged.connect(self._apply_look)
        self.close_button.clicked.connect(switch.toggle)
        switch.toggled.connect(self._show_hits)
        browser.changed.add(self._apply_look)
        browser.search.hits_changed.add(self._show_hits)
        self._viewport.row_chosen.add(lambda row: browser.go_to_line(row.place.line_id))

    def _arrange(self) -> None:
        bar = QHBoxLayout()
        bar.setContentsMargins(8, 2, 6, 2)
        bar.setSpacing(6)
        bar.addWidget(plain_label(tr("Search results"), style="heading"), 1)
        bar.addWidget(plain_label(tr("Lines of context"), style="muted"))
        bar.addWidget(self.context)
        bar.addWidget(self.close_button)
        body = QSplitter(Qt.Orientation.Horizontal)
        body.addWidget(self.counts)
        body.addWidget(self.view)
        body.setStretchFactor(1, 1)
        body.setSizes([135, 700])
        box = QVBoxLayout(self)
        box.setContentsMargins(0, 0, 0, 0)
        box.setSpacing(0)
        box.addLayout(bar)
        box.addWidget(body, 1)

    def _apply_look(self) -> None:
        look = self._browser.viewport.look
        self._viewport.set_look(replace(look, context=self.context.value(), prefixes=False, times=False))

    def _show_hits(self) -> None:
        search = self._browser.search
        self._hits, self._viewport.placeholder = search.hits, search.words_for_nothing
        self._apply_look()
        self.setVisible(self._switch.isChecked() and search.hits is not None)
        if search.hits is not None and not self.isHidden():
            self._list_counts(search.hits)
            self._show_chosen()

    def _chosen(self) -> int | str | None:
        row = self.counts.currentRow()
        return self._listed[row] if 0 <= row < len(self._listed) else _ALL

    def _list_counts(self, hits: SearchHits) -> None:
        chosen = self._chosen()
        ranks = sorted(hits.counts, key=lambda rank: (rank is None, rank))
        labels = [tr("All: {count}", count=f"{len(hits.sheet.order):,}")]
        for rank in ranks:
            count = f"{hits.counts[rank]:,}"
            labels.append(
                tr("No rank: {count}", count=count)
                if rank is None
                else tr("Rank {rank}: {count}", rank=rank, count=count)
            )
        self._listed = [_ALL, *ranks]
        self.counts.blockSignals(True)
        while self.counts.count() > len(labels):
            self.counts.takeItem(self.counts.count() - 1)
        for row, label in enumerate(labels):
            if row < self.counts.count():
                self.counts.item(row).setText(label)
            else:
                self.counts.addItem(QListWidgetItem(label))
        self.counts.setCurrentRow(self._listed.index(chosen) if chosen in self._listed else 0)
        self.counts.blockSignals(False)

    def _show_chosen(self) -> None:
        if self._hits is None:
            return
        sheet, chosen = self._hits.sheet, self._chosen()
        if isinstance(chosen, str):
            self._worker.cancel()
            self._show(sheet)
            return
        query = replace(sheet.query, ranks=frozenset([chosen]))
        is_new = self._maker is None or self._maker.query != query
        if is_new or self._maker is None:
            self._maker = SheetMaker(query, gather=False)
        maker = self._maker
        self._worker.submit(
            lambda task: maker.make(sheet.snapshot, task.cancel), self._show, interrupt=is_new
        )

    def _show(self, sheet: Sheet) -> None:
        shown = self._viewport.sheet
        self._viewport.show_sheet(sheet, Jump(START) if shown is None or shown.query != sheet.query else None)
