"""The view model's navigator, for a workspace's log."""

from typing import Any

from ....viewmodel import navigator
from .workspace import Workspace


def Navigator(workspace: Workspace, place: dict[str, Any]) -> navigator.Navigator:
    return navigator.Navigator(workspace.log.browser, place)
