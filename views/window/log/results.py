"""The search's hits from all ranks, with the lines around them."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QSpinBox, QSplitter, QVBoxLayout, QWidget

from ....base.language import tr
from ....index.search import Searcher
from ....viewmodel.marks import SearchHits
from ....viewmodel.pages import START
from ....viewmodel.rows import Look, Row
from ....viewmodel.sheet import Sheet, SheetMaker
from ..background import Worker
from ..text import plain_label
from .area import Jump
from .buttons import tool_button
from .view import LogView

_ALL = "all"
_MOST_CONTEXT = 9


class ResultsPane(QWidget):
    line_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.view = LogView(tr("Search results"))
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
        self._look: tuple[Look, Searcher | None] = Look(), None
        self._arrange()
        self.counts.currentRowChanged.connect(self._show_chosen)
        self.context.valueChanged.connect(lambda: self.set_look(*self._look))
        self.view.row_chosen.connect(self._on_row_chosen)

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

    def set_look(self, look: Look, searcher: Searcher | None) -> None:
        self._look = look, searcher
        self.view.set_look(replace(look, context=self.context.value(), prefixes=False, times=False), searcher)

    def show_hits(self, hits: SearchHits) -> None:
        self._hits = hits
        if self.isVisible():
            self._list_counts(hits)
            self._show_chosen()

    def showEvent(self, event: object) -> None:
        if self._hits is not None:
            self.show_hits(self._hits)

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
        scrolled = self.counts.verticalScrollBar().value()
        self.counts.clear()
        self.counts.addItems(labels)
        self.counts.setCurrentRow(self._listed.index(chosen) if chosen in self._listed else 0)
        self.counts.verticalScrollBar().setValue(scrolled)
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
        is_new = self.view.sheet is None or self.view.sheet.query != sheet.query
        self.view.show_sheet(sheet, Jump(START) if is_new else None)

    def _on_row_chosen(self, row: Row) -> None:
        self.line_requested.emit(row.place.line_id)
