"""What a run's next view takes over from the last, after a reload or in another language."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class ViewState:
    place: Mapping[str, Any] | None = None
    good_paths: tuple[str, ...] = ()
    """Those of the run that it is compared with."""
    tab: int = 0
    warnings: tuple[str, ...] = ()
    """Why the run was opened again, if the user should know."""
