"""Use the terminal view through Textual's pilot: press keys, and read the screen."""

import asyncio
import functools
import time
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key

from paddlelogview.config.options import Options
from paddlelogview.viewmodel.background import stop_all
from paddlelogview.viewmodel.target import from_paths
from paddlelogview.views.terminal.application import TerminalApp
from paddlelogview.views.terminal.log_pane import LogPane
from paddlelogview.views.terminal.opening_screen import OpeningScreen

PATIENCE_SECONDS = 60


def in_event_loop(test):
    @functools.wraps(test)
    def run(*arguments, **named):
        try:
            asyncio.run(test(*arguments, **named))
        finally:
            stop_all()

    return run


class TerminalUser:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def lines(self):
        """What the terminal is sent, as a list of styled segments for each line."""
        return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(line.text for line in self.lines)

    @property
    def place(self):
        return self.app.screen.browser.viewport.describe_place()[0]

    @property
    def shows_glimpse(self):
        return any(pane.glimpse for pane in self.app.screen.query(LogPane))

    def style_of(self, text):
        return next(segment.style for line in self.lines for segment in line if text in segment.text)

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert self.app.error is None
            assert time.monotonic() < deadline, self.text
            await asyncio.sleep(0.02)

    async def sees(self, *texts, but_not=None):
        await self.until(lambda: all(text in self.text for text in texts))
        await self.until(lambda: but_not is None or but_not not in self.text)

    async def reaches(self, place):
        await self.until(lambda: self.place == place)

    async def press(self, *keys):
        """Send all the keys at once, as a slow connection does."""
        for key in keys:
            is_character = len(key) == 1
            self.app.post_message(
                events.Key(_character_to_key(key), key) if is_character else events.Key(key, None)
            )
        await self.pilot.pause(0)

    async def type(self, text):
        await self.press(*({"\n": "enter", "\t": "tab"}.get(character, character) for character in text))


@asynccontextmanager
async def terminal_on(path, size=(80, 24)):
    app = TerminalApp(from_paths([str(path)]), Options())
    async with app.run_test(size=size) as pilot:
        user = TerminalUser(pilot)
        await user.until(lambda: not isinstance(app.screen, OpeningScreen) and app.screen.is_mounted)
        await user.until(lambda: not user.shows_glimpse)
        yield user
    if app.error is not None:
        raise app.error
