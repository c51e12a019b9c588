import pytest

from log_desk import Desk
from paddlelogview.views.window import background
from support import write_logs


@pytest.fixture
def open_logs(qtbot, tmp_path):
    desks = []

    def open_desk(files):
        folder = write_logs(tmp_path, files) if isinstance(files, dict) else files
        desks.append(Desk(qtbot, folder))
        return desks[-1]

    yield open_desk
    background.stop_all()
    for desk in desks:
        desk.run.close()
