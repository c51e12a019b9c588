"""Small buttons for the bars around the log."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton


def tool_button(text: str, name: str, checkable: bool = False) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setToolTip(name)
    button.setAccessibleName(name)
    button.setCheckable(checkable)
    button.setAutoRaise(True)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


def action_button(action: QAction, text: str) -> QToolButton:
    action.setIconText(text)
    action.setToolTip(f"{action.text()} ({action.shortcut().toString()})")
    button = tool_button(text, action.text())
    button.setDefaultAction(action)
    return button
