"""How a model tells whoever draws it that something has happened."""

from collections.abc import Callable
from typing import Generic, ParamSpec

_Arguments = ParamSpec("_Arguments")


class Listeners(Generic[_Arguments]):
    """Functions that are called in turn, on the view's thread."""

    def __init__(self) -> None:
        self._calls: list[Callable[_Arguments, object]] = []

    def add(self, call: Callable[_Arguments, object]) -> None:
        self._calls.append(call)

    def __call__(self, *arguments: _Arguments.args, **named: _Arguments.kwargs) -> None:
        for call in self._calls:
            call(*arguments, **named)
