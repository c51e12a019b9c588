"""Use the main window as a person does: by clicks, keys and menus."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from paddlelogview.base.language import say
from paddlelogview.resources import RESOURCES
from paddlelogview.views.window.shell.run_commands import RunCommands

PATIENCE_MS = 30_000
DEMO = RESOURCES / "demo" / "run"
FAILURE = ("log/workerlog.2", 45)
TRACEBACK = 'Traceback (most recent call last):\n  File "train.py", line 9, in <module>\nValueError: boom\n'


def steps(count):
    return "".join(
        f"[2026/03/01 10:{step // 60:02}:{step % 60:02}] train INFO: "
        f"step: {step}, loss: {9 / (step + 1):.4f}\n"
        for step in range(count)
    )


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    @property
    def view(self):
        return self.window.run_view

    @property
    def commands(self):
        return self.view.findChild(RunCommands)

    def until(self, condition, patience_ms=PATIENCE_MS):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=patience_ms)
        return condition()

    def activate(self):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    def wait_until_read(self):
        def is_read():
            snapshot = self.view and self.view.snapshot
            return snapshot and snapshot.progress >= 1 and not snapshot.listing.fetching and self.names()

        self.until(is_read)

    def press(self, keys):
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))

    def click(self, widget, point=None, modifiers=Qt.KeyboardModifier.NoModifier):
        assert widget.isVisible()
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, modifiers, point or widget.rect().center())

    def pick(self, *titles):
        """Click through the menus."""
        holder = self.window.menus
        for title in titles:
            (action,) = [each for each in holder.actions() if each.iconText().rstrip("…") == title]
            assert action.isEnabled()
            self.click(holder, holder.actionGeometry(action).center())
            if title != titles[-1]:
                menus = self.window.menus.findChildren(QMenu)
                holder = next(menu for menu in menus if menu.menuAction() is action)
                self.until(holder.isVisible)
        self.activate()

    def dialog(self, kind):
        return self.until(
            lambda: next((each for each in self.window.findChildren(kind) if each.isVisible()), None)
        )

    def verdict_words(self):
        banner = self.view.banner
        return f"{banner.headline.toPlainText()}\n{banner.summary.toPlainText()}"

    def names(self):
        return [say(entry.name) for _, entry in self.view.ranks.tree.rows()]

    def selected(self):
        return [say(entry.name) for item, entry in self.view.ranks.tree.rows() if item.isSelected()]

    def row(self, name):
        return self.until(
            lambda: next((i for i, e in self.view.ranks.tree.rows() if say(e.name) == name), None)
        )

    def click_row(self, name, modifiers=Qt.KeyboardModifier.NoModifier):
        tree = self.view.ranks.tree
        self.click(tree.viewport(), tree.visualItemRect(self.row(name)).center(), modifiers)

    def current_line(self):
        """File and line number."""
        line_ids = self.view.log.selected_line_ids()
        return self.view.snapshot.locate(line_ids[0]) if line_ids else None
