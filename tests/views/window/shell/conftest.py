import gc

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from paddlelogview.config.options import Options
from paddlelogview.viewmodel.target import from_paths
from paddlelogview.views.window import background, text
from paddlelogview.views.window.shell.main_window import MainWindow
from paddlelogview.views.window.shell.preferences import Preferences
from paddlelogview.views.window.theme import style
from window_driver import Driver


@pytest.fixture(autouse=True, scope="module")
def plain_style_afterwards(qapp):
    font = qapp.font()
    yield
    qapp.setStyleSheet("")
    qapp.setFont(font)


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    text.choose_language("en")


@pytest.fixture
def start(qtbot):
    """Starts the program afresh, on these paths, and waits until it has read them."""
    owner, windows = QObject(), []
    gc.disable()  # as in the program: a widget must not be collected on a worker's thread

    def start(*paths, wait=True, **options):
        windows.append(window := MainWindow(Preferences(owner), Options()))
        if paths:
            window.open(from_paths([str(path) for path in paths]), Options(**options))
        window.show()
        driver = Driver(qtbot, window)
        driver.activate()
        if paths and wait:
            driver.wait_until_read()
        return driver

    yield start
    QApplication.closeAllWindows()
    background.stop_all()
    for window in windows:
        window.preferences.finish()
    QApplication.processEvents()
    for each in (*windows, owner):
        each.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    style.apply("light")
    gc.enable()
