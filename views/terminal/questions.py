"""What the status line asks about a run: a search, a filter, a place, a comment or a file's name."""

import os
from collections.abc import Callable
from pathlib import Path

from ...annotations.model import Kind
from ...base.errors import InputError
from ...base.language import say_refusal, tr
from ...base.phrases import Phrase
from ...index.search import SearchPattern
from ...viewmodel.background import EventLoop
from ...viewmodel.browser import Browser
from ...viewmodel.filters import FILTER_EXAMPLES, FILTER_KINDS, Filter, checked, kind_name
from ...viewmodel.saving import folder_for_saving
from ...viewmodel.scopes import ADDRESS_EXAMPLES
from .status_line import Question, StatusLine

_TYPING_PAUSE_SECONDS = 0.12
_LINE_BREAK = " ↵ "
"""Stands for a newline while a comment from the window is edited on one line."""


class RunQuestions:
    def __init__(self, browser: Browser, status: StatusLine, loop: EventLoop) -> None:
        self._browser, self._status, self._loop = browser, status, loop
        self._queue = loop.queue()
        self._is_regex = False

    def search(self) -> None:
        search = self._browser.search

        def announce() -> None:
            if self._status.question is question and self._pattern(question.text) != search.pattern:
                search.set_pattern(self._pattern(question.text))

        def take(text: str) -> None:
            if self._pattern(text) != search.pattern:
                search.set_pattern(self._pattern(text))
            search.enter(1)

        def recall(step: int) -> None:
            if recalled := search.history.recall(step, self._pattern(question.text)):
                self._is_regex = recalled.is_regex
                self._status.set_answer(recalled.text)

        question = Question(
            title=tr("Search"),
            take=take,
            hint=lambda: "  ·  ".join(filter(None, (search.error or search.status, self._mode()))),
            on_change=lambda: self._loop.later(_TYPING_PAUSE_SECONDS, announce),
            on_cancel=lambda: search.set_pattern(None),
            keys={"tab": self._switch_mode, "up": lambda: recall(1), "down": lambda: recall(-1)},
        )
        self._browser.take_over()
        self._status.ask(question)

    def add_filter(self) -> None:
        kind = FILTER_KINDS[0]

        def turn(step: int) -> None:
            nonlocal kind
            kind = FILTER_KINDS[(FILTER_KINDS.index(kind) + step) % len(FILTER_KINDS)]
            question.title = kind_name(kind)

        def hint() -> str:
            example = FILTER_EXAMPLES.get(kind, self._mode()) + " .. 04:05" * (kind == "time")
            return f"{tr('↑↓ other filters')}  ·  {example}"

        def take(text: str) -> None:
            if kind in ("include", "exclude"):
                made = Filter(kind, text, "", self._is_regex, ignore_case=text == text.lower())
            else:
                start, _, until = text.partition("..") if kind == "time" else (text, "", "")
                made = Filter(kind, start.strip(), until.strip())
            if snapshot := self._browser.snapshot:
                self._queue.submit(lambda _: checked(made, snapshot), add, lambda error: refuse(error))

        def add(made: Filter) -> None:
            self._browser.set_filters([*self._browser.filters, made])

        def refuse(error: Exception) -> None:
            self._status.ask(question)
            self._status.tell(say_refusal(error))

        keys = {"tab": self._switch_mode, "up": lambda: turn(-1), "down": lambda: turn(1)}
        question = Question(title=kind_name(kind), take=take, hint=hint, keys=keys)
        self._status.ask(question)

    def name_filters(self) -> None:
        self._status.ask(Question(title=tr("Save the filters"), take=self._browser.save_filters))

    def go_to(self) -> None:
        self._browser.take_over()
        go = self._browser.go_to_address
        self._status.ask(Question(title=tr("Line or time"), take=go, hint=lambda: ADDRESS_EXAMPLES))

    def annotation(self, kind: Kind, place: str, text: str, save: Callable[[str], None]) -> None:
        titles = {"cause": tr("Real cause"), "summary": tr("Your summary")}
        question = Question(
            title=titles.get(kind, tr("Comment")),
            text=text.replace("\n", _LINE_BREAK),
            take=lambda answer: save(answer.replace(_LINE_BREAK, "\n").strip()),
            hint=lambda: place,
        )
        self._status.ask(question)

    def file_name(self, title: str, name: str, hint: str, save: Callable[[Path], object]) -> None:
        """Ask where to save. A file that exists is replaced only when it is named twice."""
        warned_of: Path | None = None

        def take(text: str) -> None:
            nonlocal warned_of
            if not text.strip():
                raise InputError(Phrase("Type a name"))
            path = Path(os.path.expanduser(text.strip())).absolute()  # noqa: PTH111 (never raises)
            if os.path.lexists(path) and path != warned_of:
                warned_of = path
                raise InputError(Phrase("{path} exists. Press Enter again to replace it.", path=str(path)))
            save(path)

        if snapshot := self._browser.snapshot:
            proposal = str(folder_for_saving(snapshot.listing) / name)
            self._status.ask(Question(title=title, text=proposal, take=take, hint=lambda: hint))

    def _pattern(self, text: str) -> SearchPattern | None:
        """Letter case counts only if the text has a capital."""
        return SearchPattern(text, self._is_regex, ignore_case=text == text.lower()) if text else None

    def _mode(self) -> str:
        return tr("regular expression (Tab)") if self._is_regex else tr("plain text (Tab)")

    def _switch_mode(self) -> None:
        self._is_regex = not self._is_regex
        if self._status.question is not None:
            self._status.question.on_change()
