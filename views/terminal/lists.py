"""Lists and tables that are moved through by key. Only their lines on screen are drawn."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text as RichText

from ...viewmodel.listeners import Listeners
from ...viewmodel.ranks_standing import Standing
from .drawing import Canvas, fitted, joined, mark, wrapped

_NARROWEST_COLUMN = 12


class ListItem(NamedTuple):
    text: RichText
    lead: RichText | str = ""
    """Stands before its first line, and indents the others."""
    choose: Callable[[], object] | None = None
    remove: Callable[[], object] | None = None


def heading(words: str) -> list[ListItem]:
    return [ListItem(RichText()), ListItem(RichText(words, "bold"))]


class _Scrolling(Canvas):
    """Lines with a cursor that moves among *stops*: the ranges of lines that can be chosen."""

    def __init__(self) -> None:
        super().__init__()
        self.cursor = self._top = self._line_count = self._fixed_lines = 0
        self._stops: Sequence[range] = ()

    @property
    def _height(self) -> int:
        return max(1, self.size.height - self._fixed_lines)

    def press(self, key: str) -> bool:
        """Act on a key that moves or chooses. Returns whether it was one."""
        page, whole = max(1, self._height - 1), self._line_count
        steps = {"down": 1, "j": 1, "up": -1, "k": -1, "end": whole, "G": whole, "home": -whole, "g": -whole}
        steps |= {"space": page, "pagedown": page, "b": -page, "pageup": -page}
        if key in steps:
            self._move(steps[key])
        elif key in ("enter", "d", "delete"):
            if self._stops:
                self._act(remove=key != "enter")
        else:
            return False
        return True

    def move_to(self, cursor: int) -> None:
        self.cursor = min(max(cursor, 0), max(0, len(self._stops) - 1))
        if self._stops and self.size.height:
            stop = self._stops[self.cursor]
            self._top = min(stop.start, max(self._top, stop.stop - self._height))
        self.refresh()

    def _act(self, remove: bool) -> None:
        raise NotImplementedError

    def _set_lines(self, count: int, stops: Sequence[range]) -> None:
        self._line_count, self._stops = count, stops
        self.cursor = min(self.cursor, max(0, len(stops) - 1))
        self._scroll(0)

    def _scroll(self, lines: int) -> None:
        self._top = max(0, min(self._top + lines, self._line_count - self._height))
        self.refresh()

    def _move(self, step: int) -> None:
        """Go to the next stop if that skips no text; otherwise scroll, and take the cursor along."""
        after = self.cursor + step
        near = range(self._top - 1, self._top + self._height + 1)
        if abs(step) == 1 and 0 <= after < len(self._stops) and self._stops[after][-(step < 0)] in near:
            self.move_to(after)
            return
        top = self._top
        self._scroll(step)
        shown = [at for at, stop in enumerate(self._stops) if 0 <= stop.start - self._top < self._height]
        if shown and abs(step) > 1 and self._top - top != step:
            self.cursor = shown[-(step > 0)]
        elif shown:
            self.cursor = min(max(self.cursor, shown[0]), shown[-1])


class ItemList(_Scrolling):
    """Paragraphs, some of which can be chosen with Enter or removed with `d`."""

    def __init__(self) -> None:
        super().__init__()
        self.shows_cursor = True
        self.resized: Listeners[[]] = Listeners()
        self._items: Sequence[ListItem] = ()
        self._choices: list[ListItem] = []
        self._lines: list[tuple[RichText | str, RichText]] = []

    @property
    def line_count(self) -> int:
        return self._line_count

    def show(self, items: Sequence[ListItem]) -> None:
        self._items, self._choices, self._lines, stops = items, [], [], []
        for item in items if self.size.width else ():
            indent, start = cell_len(str(item.lead)), len(self._lines)
            for number, line in enumerate(wrapped(item.text, self.size.width - indent - 3)):
                self._lines.append((" " * indent if number else item.lead, line))
            if item.choose or item.remove:
                self._choices.append(item)
                stops.append(range(start, len(self._lines)))
        self._set_lines(len(self._lines), stops)

    def on_resize(self) -> None:
        self.show(self._items)
        self.resized()

    def draw(self, y: int) -> RichText:
        if (at := self._top + y) >= len(self._lines):
            return RichText()
        is_current = self.shows_cursor and bool(self._stops) and at in self._stops[self.cursor]
        has_more = y == self._height - 1 and at + 1 < len(self._lines)
        edge = ("▌ ", "bold blue") if is_current else ("↓ " if has_more else "  ", "dim")
        return RichText.assemble(edge, *self._lines[at])

    def _act(self, remove: bool) -> None:
        item = self._choices[self.cursor]
        if action := item.remove if remove else item.choose:
            action()


class GridRow(NamedTuple):
    cells: Sequence[str]
    standing: Standing | None = None
    is_strong: bool = False
    is_heading: bool = False
    """Its cells run on, and take no notice of the columns."""


class Grid(_Scrolling):
    """A table. When it is too wide, its widest columns give way, and then its last ones."""

    def __init__(self, choose: Callable[[int], object]) -> None:
        super().__init__()
        self._choose, self._fixed_lines = choose, 1
        self._titles: Sequence[str] = ()
        self._numeric: Sequence[bool] = ()
        self._rows: Sequence[GridRow] = ()
        self._widths: list[int] = []

    def show(self, titles: Sequence[str], numeric: Sequence[bool], rows: Sequence[GridRow]) -> None:
        self._titles, self._numeric, self._rows = titles, numeric, rows
        columns = zip(titles, *(row.cells for row in rows if not row.is_heading), strict=True)
        self._widths = widths = [max(map(cell_len, set(column))) for column in columns]
        room = self.size.width - 4
        while widths and (excess := sum(widths) + 2 * (len(widths) - 1) - room) > 0:
            if (widest := max(widths)) > _NARROWEST_COLUMN:
                widths[widths.index(widest)] -= min(excess, max(1, widest // 10))
            else:
                widths.pop()
        self._set_lines(len(rows), [range(at, at + 1) for at in range(len(rows))])

    def on_resize(self) -> None:
        self.show(self._titles, self._numeric, self._rows)
        self.move_to(self.cursor)

    def draw(self, y: int) -> RichText:
        if not y:
            return RichText.assemble("    ", self._aligned(self._titles), style="dim")
        if (at := self._top + y - 1) >= len(self._rows):
            return RichText()
        row = self._rows[at]
        cells = joined(row.cells) if row.is_heading else self._aligned(row.cells)
        if row.is_strong or row.is_heading:
            cells.stylize("bold")
        if at == self.cursor:
            cells.stylize("reverse")
        return RichText.assemble("" if row.is_heading else " ", " ", mark(row.standing), " ", cells)

    def _aligned(self, cells: Sequence[str]) -> RichText:
        texts = []
        for cell, width, numeric in zip(cells, self._widths, self._numeric, strict=False):
            texts.append(fitted(RichText(cell), width))
            texts[-1].align("right" if numeric else "left", width)
        return joined(texts)

    def _act(self, remove: bool) -> None:
        if not remove:
            self._choose(self.cursor)
