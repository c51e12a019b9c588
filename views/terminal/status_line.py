"""The last line of the screen: how things stand, a message, or a question that is being answered."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from rich.cells import cell_len
from rich.text import Text as RichText
from textual.geometry import Offset

from ...base.errors import InputError
from ...base.language import say
from .drawing import Canvas, fitted, label, spread, wrapped

_MOST_MESSAGE_LINES = 4


@dataclass(kw_only=True)
class Question:
    title: str
    take: Callable[[str], object]
    """Given the answer. If it raises InputError, the question stays, with the reason."""
    text: str = ""
    hint: Callable[[], str] = str
    on_change: Callable[[], object] = str
    on_cancel: Callable[[], object] = str
    keys: Mapping[str, Callable[[], object]] = field(default_factory=dict)


class StatusLine(Canvas):
    """It edits the answer itself.

    Textual's `Input` gets the keys only once the focus has reached it, so whatever was typed quickly after
    `/` would be taken for commands.
    """

    def __init__(self, describe: Callable[[], tuple[RichText, RichText]]) -> None:
        """`describe` gives the left and right end of the line, for when there is nothing else to say."""
        super().__init__()
        self.question: Question | None = None
        self.message = ""
        self._describe = describe
        self._message_lines: list[RichText] = []
        self._cursor = 0

    def tell(self, message: str) -> None:
        """Show a message until the next key."""
        if message != self.message:
            self.message = message
            lines = wrapped(RichText(message, "bold"), self.size.width - 2) if message else []
            self._message_lines = lines[:_MOST_MESSAGE_LINES]
            self._fit()

    def ask(self, question: Question) -> None:
        self.question, self._cursor = question, len(question.text)
        self._fit()

    def set_answer(self, text: str) -> None:
        self._edit(text, "")

    def insert(self, text: str) -> None:
        if self.question is not None:
            self._edit(self.question.text[: self._cursor] + text, self.question.text[self._cursor :])

    def press(self, key: str) -> None:
        """Act on a key while a question is open."""
        if (question := self.question) is None:
            return
        before, after = question.text[: self._cursor], question.text[self._cursor :]
        moves = {"left": self._cursor - 1, "right": self._cursor + 1, "home": 0, "end": len(question.text)}
        if key in question.keys:
            question.keys[key]()
        elif key in moves:
            self._cursor = min(max(moves[key], 0), len(question.text))
        elif key == "enter":
            self._answer(question)
        elif key in ("escape", "ctrl+c"):
            self.question = None
            question.on_cancel()
        elif key in ("backspace", "ctrl+u"):
            self._edit(before[:-1] if key == "backspace" else "", after)
        elif key == "delete":
            self._edit(before, after[1:])
        elif len(key) == 1 or key == "space":
            self.insert(" " if key == "space" else key)
        self._fit()

    def draw(self, y: int) -> RichText:
        if y < len(self._message_lines):
            return RichText.assemble(" ", self._message_lines[y])
        if self.question is not None:
            return self._draw_question(self.question, y)
        left, right = self._describe()
        return spread(RichText.assemble(" ", left), right + " ", self.size.width)

    def _draw_question(self, question: Question, y: int) -> RichText:
        title, width = label(question.title, "bold"), self.size.width
        room = max(1, width - title.cell_len - 4)
        before = question.text[: self._cursor][-room:]
        while cell_len(before) > room:
            before = before[1:]
        after = question.text[self._cursor :] + " "
        # An input method opens its window at the terminal's own cursor.
        self.app.cursor_position = Offset(title.cell_len + 1 + cell_len(before), self.region.y + y)
        line = RichText.assemble(title, " ", before, (after[0], "reverse"), after[1:])
        hint = fitted(RichText(question.hint() + " ", "dim"), max(1, width - line.cell_len - 2))
        return spread(line, hint, width)

    def _edit(self, before: str, after: str) -> None:
        if self.question is not None:
            self.question.text, self._cursor = before + after, len(before)
            self.question.on_change()
            self.refresh()

    def _answer(self, question: Question) -> None:
        self.question = None
        try:
            question.take(question.text)
        except InputError as error:
            self.question = question
            self.tell(say(error))

    def _fit(self) -> None:
        self.styles.height = max(1, len(self._message_lines) + (self.question is not None))
        self.refresh()
