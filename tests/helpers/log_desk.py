"""A log panel in a window of its own, and a user's hands and eyes for it."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QVBoxLayout, QWidget

from paddlelogview.runs.run import Run
from paddlelogview.views.window.background import Worker
from paddlelogview.views.window.log.panel import LogPanel

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
TIMEOUT_MS = 60_000


def glog(second, message, level="I", tid=100):
    return f"{level}0314 10:{second // 60:02}:{second % 60:02}.000000 {tid:5} train.cc:7] {message}\n"


def steps(count, rank=0, every=1):
    return "".join(glog(n * every, f"rank{rank} step {n}", tid=100 + rank) for n in range(count))


def ranks(count, lines=200):
    return {f"workerlog.{rank}": steps(lines, rank) for rank in range(count)}


class Desk:
    def __init__(self, qtbot, folder):
        self.qtbot, self.folder = qtbot, folder
        self.run = Run([str(folder)])
        self.window, self.panel = QWidget(), LogPanel()
        self.messages = []
        self.panel.message.connect(self.messages.append)
        box = QVBoxLayout(self.window)
        box.addWidget(self.panel.search_box)
        box.addWidget(self.panel, 1)
        qtbot.addWidget(self.window)
        self.window.resize(1100, 640)
        self.window.show()
        self.focus()
        self.reload()

    @property
    def view(self):
        return self.panel.panes.active.view

    @property
    def views(self):
        return [pane.view for pane in self.panel.panes.shown]

    @property
    def current(self):
        return self.view.selection.current.text.message

    def focus(self):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        self.panel.setFocus()

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=TIMEOUT_MS)

    def settle(self):
        def is_idle():
            QApplication.processEvents()
            return not any(worker.busy for worker in self.window.findChildren(Worker))

        self.wait(is_idle)

    def show(self, snapshot):
        self.snapshot = snapshot
        self.panel.show_snapshot(snapshot)
        # A live run's snapshot may be held back for a moment, while no worker is busy.
        self.wait(lambda: all(pane._held_back is None for pane in self.panel.browser.panes.shown))
        self.settle()

    def reload(self):
        self.show(self.run.load())

    def append(self, name, text):
        with (self.folder / name).open("ab") as file:
            file.write(text.encode() if isinstance(text, str) else text)
        self.reload()

    def go_to(self, file, line):
        self.panel.go_to_line(self.snapshot.line_id(file, line))
        self.settle()

    def strips(self, view=None):
        view = view or self.view
        return list(view.scroller.strips())[: view.scroller.height]

    def rows(self, view=None):
        return [strip.row for strip in self.strips(view) if not strip.piece]

    def messages_shown(self, view=None):
        return [row.text.message for row in self.rows(view)]

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(QApplication.focusWidget(), combination.key(), combination.keyboardModifiers())
            self.settle()

    def type(self, text):
        if text.isascii():
            QTest.keyClicks(QApplication.focusWidget(), text)
        else:
            QApplication.focusWidget().insert(text)

    def search(self, text):
        self.press("/")
        self.type(text)
        self.await_search()

    def await_search(self):
        box, finder = self.panel.search_box, self.panel.browser.search
        self.wait(lambda: box.error_label.text() or (finder.hits and finder.hits.pattern == box.pattern))
        self.settle()

    def find(self, text, view=None):
        """The first strip on screen that holds a text, and its top."""
        view = view or self.view
        for number, strip in enumerate(self.strips(view)):
            if text in strip.row.text.plain[strip.start : strip.end]:
                return strip, number * view.grid.line_height
        raise AssertionError(f"{text!r} is not among {self.messages_shown(view)}")

    def point(self, text, after=False, view=None):
        view = view or self.view
        strip, top = self.find(text, view)
        index = strip.row.text.plain.index(text, strip.start) + after * len(text)
        return QPoint(round(view.grid.x_of(strip, index)) + 1, top + 5)

    def click(self, text, modifier=NONE, view=None):
        self.click_at(self.point(text, view=view), modifier, view)

    def click_at(self, point, modifier=NONE, view=None):
        QTest.mouseClick((view or self.view).viewport(), LEFT, modifier, point)
        self.settle()

    def click_badge(self, text, kind):
        badges = self.view.grid.badges(*self.find(text))
        self.click_at(next(box for badge, box in badges if badge.kind == kind).center().toPoint())

    def push(self, button, point=None):
        QTest.mouseClick(button, LEFT, NONE, point or button.rect().center())
        self.settle()

    def drag(self, first, last):
        viewport, end = self.view.viewport(), self.point(last, after=True)
        QTest.mousePress(viewport, LEFT, NONE, self.point(first))
        QTest.mouseMove(viewport, end)
        QTest.mouseRelease(viewport, LEFT, NONE, end)
        self.settle()

    def wheel(self, notches, modifier=NONE, view=None):
        at, no_button, phase = QPointF(200, 50), Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(at, at, QPoint(), QPoint(0, 120 * notches), no_button, modifier, phase, False)
        QApplication.sendEvent((view or self.view).viewport(), event)
        self.settle()

    def choose(self, label):
        """From the menu that is open."""
        menu = QApplication.activePopupWidget()
        action = next(each for each in menu.actions() if each.text().startswith(label))
        self.push(menu, menu.actionGeometry(action).center())

    def right_click(self, text):
        viewport, point = self.view.viewport(), self.point(text)
        QTest.mouseClick(viewport, Qt.MouseButton.RightButton, NONE, point)
        reason = QContextMenuEvent.Reason.Mouse
        QApplication.sendEvent(viewport, QContextMenuEvent(reason, point, viewport.mapToGlobal(point)))

    def dialog(self):
        (dialog,) = (each for each in self.window.findChildren(QDialog) if each.isVisible())
        dialog.activateWindow()
        self.wait(dialog.isActiveWindow)
        return dialog

    def answer(self, *texts):
        """Fill in the form that is open. Returns its complaint, if it stays open."""
        dialog = self.dialog()
        accepted = []
        dialog.accepted.connect(lambda: accepted.append(True))
        for number, text in enumerate(texts):
            if number:
                self.press("Tab")
            self.type(text)
        self.press("Return")
        complaint = None if accepted else dialog.error_label.text()
        if not accepted:
            self.press("Escape")
        self.focus()
        return complaint

    def copied(self, key="Ctrl+C"):
        QApplication.clipboard().clear()
        self.press(key)
        return QApplication.clipboard().text()

    def colours_in(self, text, view=None):
        """Of the pixels under a text."""
        view = view or self.view
        start, end = self.point(text, view=view), self.point(text, after=True, view=view)
        image = view.viewport().grab().toImage()
        rows = range(start.y() - 5, start.y() - 5 + view.grid.line_height)
        return {image.pixelColor(x, y).name() for x in range(start.x(), end.x() - 2) for y in rows}
