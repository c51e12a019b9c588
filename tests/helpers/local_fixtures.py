"""Fixtures for finding logs in a folder, by a clock that the test moves."""

import pytest

from paddlelogview.config.options import Options
from paddlelogview.sources.local.files import LocalFiles


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def logs(tmp_path):
    (tmp_path / "logs").mkdir()
    return tmp_path / "logs"


@pytest.fixture
def find(tmp_path_factory, clock):
    def make(*paths, unpacked=None, **options):
        return LocalFiles(
            [str(path) for path in paths],
            Options(**options),
            lambda: tmp_path_factory.mktemp("spool"),
            unpacked=unpacked,
            clock=clock,
        )

    return make
