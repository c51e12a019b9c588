import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import paddlelogview.views.window  # noqa: F401 - it sets PySide up, and must come before pytest-qt loads it
from paddlelogview.base.language import set_language

# One cache for all the tests, and never the real user's.
os.environ["PADDLELOGVIEW_CACHE"] = str(Path(__file__).parents[1] / ".pytest_cache" / "paddlelogview")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_user_folders(tmp_path_factory, monkeypatch):
    """No test reads or writes the real user's settings, notes or annotations."""
    home = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("PADDLELOGVIEW_CONFIG", str(home / "config"))
    monkeypatch.setenv("PADDLELOGVIEW_DEBUG", "1")
    monkeypatch.setenv("PADDLELOGVIEW_DATA", str(home / "data"))


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    set_language("en")
