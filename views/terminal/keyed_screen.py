"""A screen that is worked by keys alone, with a status line at its foot."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text as RichText
from textual import events
from textual.screen import Screen

from ...base.language import tr
from .lists import ListItem, heading
from .loop import TerminalLoop
from .status_line import StatusLine


class KeyHelp(NamedTuple):
    """A line of the list of keys, and what each of its keys does."""

    keys: str
    words: str
    calls: Sequence[Callable[[], object]] = ()
    """One for each of the keys; none if a widget handles them."""


KeyGroups = dict[str, list[KeyHelp]]


def keys_reminder() -> RichText:
    keys, leave = tr("keys"), tr("quit")
    return RichText.assemble(("?", "bold"), (f" {keys}  ", "dim"), ("q", "bold"), (f" {leave}", "dim"))


def list_keys(groups: KeyGroups) -> list[ListItem]:
    width = max(cell_len(each.keys) for group in groups.values() for each in group) + 2
    items = []
    for title, group in groups.items():
        items += heading(title)
        for each in group:
            keys = RichText(each.keys, "bold blue")
            keys.align("left", width)
            items.append(ListItem(RichText(each.words), keys))
    return items[1:]


class KeyedScreen(Screen[None]):
    """No widget takes the focus: the screen gets every key, in the order in which they were typed."""

    def __init__(self) -> None:
        super().__init__()
        self.loop, self.status = TerminalLoop(self), StatusLine(self.describe_status)
        self.key_groups: KeyGroups = {}

    def describe_status(self) -> tuple[RichText, RichText]:
        raise NotImplementedError

    def press(self, key: str) -> bool:
        """Act on a key that is not in `key_groups`, or means something else for now."""
        raise NotImplementedError

    def on_key(self, event: events.Key) -> None:
        key = (
            event.character if event.character and event.is_printable and event.key != "space" else event.key
        )
        if key == "ctrl+z":
            self.app.action_suspend_process()
        event.prevent_default().stop()
        self.status.tell("")
        if self.status.question is not None:
            self.status.press(key)
        elif not self.press("q" if key == "ctrl+c" else key):
            self.run_key("q" if key == "ctrl+c" else key)

    def run_key(self, key: str) -> None:
        for each in (each for group in self.key_groups.values() for each in group):
            if call := dict(zip(each.keys.split(), each.calls, strict=False)).get(key):
                call()
                return

    def on_paste(self, event: events.Paste) -> None:
        self.status.insert(" ".join(event.text.splitlines()))

    def on_unmount(self) -> None:
        self.loop.cancel_all()
