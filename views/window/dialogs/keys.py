"""The list of keys, made from the menus so that it cannot fall behind them."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QMenu,
    QMenuBar,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ....base.language import tr
from ..widgets import resize_on_screen


def actions_in(menu: QMenu) -> Iterator[QAction]:
    submenus = {child.menuAction(): child for child in menu.findChildren(QMenu)}
    for action in menu.actions():
        if action in submenus:
            yield from actions_in(submenus[action])
        elif not action.isSeparator():
            yield action


def list_keys(menu_bar: QMenuBar) -> dict[str, list[tuple[str, list[str]]]]:
    """By menu: what each action that has a key does, and its keys."""
    style = QKeySequence.SequenceFormat.NativeText
    return {
        menu.menuAction().iconText(): [
            (action.iconText(), [key.toString(style) for key in action.shortcuts()])
            for action in actions_in(menu)
            if action.shortcuts()
        ]
        for menu in menu_bar.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly)
        if menu.title()
    }


class KeysDialog(QDialog):
    def __init__(self, menu_bar: QMenuBar, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Keys"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        resize_on_screen(self, 560, 620)
        self.table = QTreeWidget()
        self.table.setAccessibleName(tr("Keys"))
        self.table.setHeaderLabels([tr("Action"), tr("Keys")])
        self.table.setRootIsDecorated(False)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        bold = self.font()
        bold.setBold(True)
        for title, rows in list_keys(menu_bar).items():
            if rows:
                group = QTreeWidgetItem(self.table, [title])
                group.setFont(0, bold)
                for name, keys in rows:
                    QTreeWidgetItem(group, [f"{name}    ", "    ".join(keys)])
        self.table.expandAll()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.addWidget(self.table)
        column.addWidget(buttons)
