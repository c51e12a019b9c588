"""The places that the user jumped from, for going back and forward."""

from collections import deque
from dataclasses import dataclass, field

from ..runs.selection import Query
from .viewport import Jump

_KEPT_VISITS = 100


@dataclass(frozen=True)
class Visit:
    """Two are equal if they show the same line among the same ranks."""

    scope: Query
    side_by_side: tuple[int, ...]
    line_id: int | None
    """None at the end of the log, while following it."""
    jump: Jump | None = field(default=None, compare=False)


class JumpHistory:
    def __init__(self) -> None:
        self._back: deque[Visit] = deque(maxlen=_KEPT_VISITS)
        self._forward: deque[Visit] = deque()

    def leave(self, visit: Visit) -> None:
        if not self._back or self._back[-1] != visit:
            self._back.append(visit)
        self._forward.clear()

    def step(self, step: int, here: Visit | None) -> Visit | None:
        """Give the place before (-1) or after (1) this one, if there is any."""
        ahead, behind = (self._forward, self._back) if step > 0 else (self._back, self._forward)
        while ahead and ahead[-1] == here:
            ahead.pop()
        if not ahead:
            return None
        if here is not None:
            behind.append(here)
        return ahead.pop()
