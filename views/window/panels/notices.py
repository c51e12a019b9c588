"""A strip for what could not be read, or had to be repaired."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton

from ....base.language import tr
from ..text import plain_menu_text
from ..widgets import ElidedLabel, button, icon


class Notice(NamedTuple):
    text: str
    offer: str = ""
    accept: Callable[[], object] | None = None


class NoticeStrip(QFrame):
    """Shows one notice at a time. One that is dismissed stays away."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.setProperty("look", "warning")
        self.setAccessibleName(tr("Warnings"))
        self.notices: Sequence[Notice] = ()
        self._dismissed: set[str] = set()
        self.label = ElidedLabel("warning")
        self.offer = button("", self._accept, "link")
        self.next_button = button("", self._rotate, "link")
        self.close_button = QToolButton()
        self.close_button.setIcon(icon("close"))
        self.close_button.setAccessibleName(tr("Dismiss"))
        self.close_button.setToolTip(tr("Dismiss"))
        self.close_button.clicked.connect(self._dismiss)
        self._turn = 0
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 1, 8, 2)
        row.addWidget(self.label)
        row.addWidget(self.offer)
        row.addStretch(1)
        row.addWidget(self.next_button)
        row.addWidget(self.close_button)
        self.hide()

    def show_notices(self, notices: Sequence[Notice]) -> None:
        self.notices = [notice for notice in notices if notice.text not in self._dismissed]
        self.setVisible(bool(self.notices))
        if self.notices:
            self._turn %= len(self.notices)
            notice = self.notices[self._turn]
            self.label.setText(notice.text)
            self.offer.setText(plain_menu_text(notice.offer))
            self.offer.setVisible(bool(notice.offer))
            self.next_button.setText(
                tr("{number} of {count}: next", number=self._turn + 1, count=len(self.notices))
            )
            self.next_button.setVisible(len(self.notices) > 1)

    def bring_up(self, notices: Sequence[Notice]) -> None:
        """Show the first of the notices, which answers what the user has just done, even if dismissed."""
        self._dismissed.discard(notices[0].text)
        self._turn = 0
        self.show_notices(notices)

    def _accept(self) -> None:
        if accept := self.notices[self._turn].accept:
            accept()

    def _rotate(self) -> None:
        self._turn += 1
        self.show_notices(self.notices)

    def _dismiss(self) -> None:
        self._dismissed.add(self.notices[self._turn].text)
        self.show_notices(self.notices)
