"""Make the pictures in docs/images from the demo's logs: `python scripts/screenshots.py`.

It needs no display. Install the fonts Inter, JetBrains Mono and Noto Sans CJK first.
"""

import json
import os
import tempfile
from contextlib import nullcontext
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from paddlelogview.base.phrases import Phrase
from paddlelogview.config.options import Options
from paddlelogview.resources import RESOURCES
from paddlelogview.viewmodel.target import Target
from paddlelogview.views.window import background
from paddlelogview.views.window.garbage import GarbageTimer
from paddlelogview.views.window.shell.main_window import MainWindow
from paddlelogview.views.window.shell.preferences import Preferences

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SIZE, SCALE = (1440, 900), 1.5
PICTURES = {"window.png": ("light", "en"), "window-dark-zh.png": ("dark", "zh")}


def pause() -> None:
    loop = QEventLoop()
    QTimer.singleShot(50, loop.quit)
    loop.exec()


def settle(window: MainWindow) -> None:
    """Wait until the plots are drawn, and no panel has worked for a second."""
    quiet = 0
    while quiet < 20:
        pause()
        view = window.run_view
        if view and view.workspace.plots.isHidden():
            view.workspace.show_part("plots", True)
        panel = view and view.workspace.timeline.panel
        working = view is None or any(worker.busy for worker in view.findChildren(background.Worker))
        quiet = quiet + 1 if panel and panel.plot and not working else 0


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        screens = Path(home) / "screens.json"
        screens.write_text(json.dumps({"screens": [{"name": "desk", "width": 3840, "height": 2160}]}))
        os.environ.update(
            PADDLELOGVIEW_CONFIG=home,
            PADDLELOGVIEW_DATA=home,
            QT_QPA_PLATFORM=f"offscreen:configfile={screens}",
            QT_SCALE_FACTOR=str(SCALE),
        )
        application = QApplication([])
        GarbageTimer(application)
        preferences = Preferences(application)
        for name, (theme, language) in PICTURES.items():
            preferences.change("theme", theme)
            preferences.change("language", language)
            window = MainWindow(preferences, Options())
            window.resize(*SIZE)
            window.open(Target(Phrase("Demo"), lambda: nullcontext([str(RESOURCES / "demo" / "run")])))
            window.show()
            settle(window)
            window.grab().save(str(IMAGES / name))
            window.close()
            window.deleteLater()
        background.stop_all()
        preferences.finish()


if __name__ == "__main__":
    main()
