"""Where the user's own files live."""

import os
from pathlib import Path

import platformdirs

CONFIG_VARIABLE = "PADDLELOGVIEW_CONFIG"
_NAME = "paddlelogview"


def config_folder() -> Path:
    """Settings, formats and notes."""
    return Path(os.environ.get(CONFIG_VARIABLE) or platformdirs.user_config_path(_NAME, appauthor=False))


def data_folder() -> Path:
    """Annotations."""
    return Path(os.environ.get("PADDLELOGVIEW_DATA") or platformdirs.user_data_path(_NAME, appauthor=False))


def cache_folder() -> Path:
    """What can be made again."""
    return Path(os.environ.get("PADDLELOGVIEW_CACHE") or platformdirs.user_cache_path(_NAME, appauthor=False))
