"""The verdict across the top, and the line of ranks below it."""

from collections import Counter

from rich.text import Text as RichText

from ...base.language import say, tr
from ...base.ranges import describe_ranges
from ...runs.selection import Query
from ...viewmodel.banner import BannerText
from ...viewmodel.ranks_standing import STANDINGS, standing_word
from ...viewmodel.roster import Roster, RosterEntry, covers
from .drawing import INKS, MARKS, Canvas, fitted, joined, label, mark, wrapped

_EDGE_WIDTH = 4
_FEWEST_LINES, _MOST_LINES_A_PART = 3, 2
_MOST_RANKS_NAMED = 4


class VerdictBanner(Canvas):
    """Takes at most a quarter of the screen. What it has to cut is whole under Why."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[BannerText, str, str] | None = None
        self._lines = [RichText(tr("Reading the logs…"), "dim")]

    def show(self, text: BannerText, warning: str, note_title: str) -> None:
        if (text, warning, note_title) != self._shown:
            self._shown = text, warning, note_title
            self.lay_out()

    def lay_out(self) -> None:
        if self._shown is None:
            return
        width, room = self.app.size.width - _EDGE_WIDTH - 1, max(_FEWEST_LINES, self.app.size.height // 4)
        parts = [part for part in banner_parts(*self._shown) if part][:room]
        pieces = [wrapped(part, width) for part in parts]
        # Each part has one line, and the earlier ones have first claim on those that are left.
        self._lines, spare = [], room - len(parts)
        for lines in pieces:
            count = min(len(lines), _MOST_LINES_A_PART, spare + 1)
            spare -= count - 1
            self._lines += [*lines[: count - 1], fitted(joined(lines[count - 1 : count + 1], ""), width)]
        self.styles.height = len(self._lines)
        self.refresh()

    def draw(self, y: int) -> RichText:
        text = self._shown[0] if self._shown else None
        edge = RichText("▌", INKS[text.tone] if text else "dim")
        line = self._lines[y] if y < len(self._lines) else ""
        return RichText.assemble(edge, " ", mark(text.mark if text and not y else None), " ", line)


def banner_parts(text: BannerText, warning: str = "", note_title: str = "") -> list[RichText]:
    """The banner's paragraphs, the most needed first. Some may be empty."""
    colour = INKS[text.tone]
    concerns = [say(concern.text) for concern in text.concerns]
    frame = ":".join(str(part) for part in (text.frame.path, text.frame.line) if part) if text.frame else ""
    return [
        RichText(text.title, "bold" if text.tone == "neutral" else f"bold {colour}"),
        RichText("" if text.summary in text.title else text.summary),
        joined([label(text.action, "bold") if text.action else "", text.advice], " "),
        RichText("\n".join(f"! {concern}" for concern in concerns), "yellow"),
        RichText(warning and f"! {warning}", "yellow"),
        RichText(text.remark, "blue"),
        RichText.assemble((f"{tr('Known issue:')} ", "dim"), note_title) if note_title else RichText(),
        RichText(
            "  ·  ".join(filter(None, (*(chip.text for chip in text.chips), frame, text.detail))), "dim"
        ),
    ]


class RankLine(Canvas):
    """Each rank with its mark or, when they are too many for that, how many stand how."""

    def __init__(self) -> None:
        super().__init__()
        self._roster: Roster | None = None
        self._shown = Query()

    def show(self, roster: Roster | None, shown: Query) -> None:
        if roster is not self._roster or shown != self._shown:
            self._roster, self._shown = roster, shown
            self.refresh()

    def draw(self, y: int) -> RichText:
        if (roster := self._roster) is None:
            return RichText()
        everyone = RichText(f" {tr('All')} ", "reverse" if self._shown == Query() else "")
        if len(roster.ranks) * 4 < self.size.width:
            each = [self._tag(entry, str(entry.rank)) for entry in roster.ranks]
            if (line := RichText.assemble(" ", everyone, *each)).cell_len <= self.size.width:
                others = [self._tag(entry, say(entry.name)) for entry in roster.others]
                return fitted(RichText.assemble(line, *others), self.size.width)
        chosen = [rank for rank in self._shown.ranks or () if rank is not None]
        scope = label(tr("Rank {rank}", rank=describe_ranges(chosen))) if chosen else everyone
        return fitted(RichText.assemble(" ", joined([scope, *_counts(roster)])), self.size.width)

    def _tag(self, entry: RosterEntry, name: str) -> RichText:
        sign, style = MARKS[entry.standing] if entry.standing else ("", "dim")
        if self._shown.asks_who and covers(self._shown, entry.query):
            return label(f"{sign} {name}".strip(), style.replace("dim", ""))
        return RichText.assemble(" ", (sign and f"{sign} ", style), (name, "" if sign else "dim"), " ")


def _counts(roster: Roster) -> list[RichText]:
    counts, parts = Counter(entry.standing for entry in roster.ranks), []
    for standing in filter(counts.get, STANDINGS):
        words = f"{counts[standing]:,} {standing_word(standing)}"
        if counts[standing] <= _MOST_RANKS_NAMED:
            ranks = (entry.rank or 0 for entry in roster.ranks if entry.standing == standing)
            words = f"{standing_word(standing)}: {describe_ranges(ranks)}"
        parts.append(RichText.assemble(mark(standing), " ", words))
    return parts
