"""Show a log's last lines at once, while the rest of the view is imported."""

from collections.abc import Callable, Sequence
from importlib import import_module

from rich.text import Text as RichText
from textual.app import ComposeResult
from textual.events import Key
from textual.screen import Screen
from textual.widgets import Static

from ...base.language import say, tr
from ...viewmodel.glimpse import take_glimpse
from ...viewmodel.target import Target
from .loop import TerminalLoop


class OpeningScreen(Screen[None]):
    def __init__(self, target: Target, on_ready: Callable[[Sequence[str]], object]) -> None:
        """`on_ready` is given the lines on show."""
        super().__init__()
        self._target, self._on_ready = target, on_ready
        self._text = Static()

    def compose(self) -> ComposeResult:
        yield self._text

    def on_mount(self) -> None:
        self._queue = TerminalLoop(self).queue()
        self._queue.submit(lambda _: take_glimpse(self._target.paths), self._show)

    def on_key(self, event: Key) -> None:
        if event.key in ("q", "ctrl+c"):
            self.app.exit()

    def _show(self, glimpse: list[str]) -> None:
        width, height = self.app.size
        title = RichText(tr("Opening {name}…", name=say(self._target.name)), "bold")
        lines = [title, *(RichText(line, "dim") for line in glimpse[1 - height :])]
        for line in lines:
            line.truncate(width)
        self._text.update(RichText("\n").join(lines))
        self.call_after_refresh(
            self._queue.submit,
            lambda _: import_module(f"{__package__}.run_keys"),
            lambda _: self._on_ready(glimpse),
        )
