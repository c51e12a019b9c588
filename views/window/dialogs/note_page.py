"""Rich text, and notes as such, for the side panel, the list and the editor."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QTextBrowser, QWidget

from ....base.language import language, say, tr
from ....base.ranges import describe_ranges
from ....notes.front_matter import is_web_address
from ....notes.model import Note, NoteMatch, describe_rule
from .. import theme
from ..text import plain_tooltip

_BREAK = "\u200b"


def link(target: str, text: str) -> str:
    return f'<a href="{escape(target)}">{escape(text)}</a>'


def muted(html: str) -> str:
    return f'<span class="muted">{html}</span>'


def heading(text: str) -> str:
    return f"<h4>{escape(text)}</h4>"


def bullets(items: Sequence[str]) -> str:
    return "<ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul>"


def breakable(name: str) -> str:
    """Let a long symbol or path wrap at its joints."""
    return name.replace("::", f"::{_BREAK}").replace("/", f"/{_BREAK}")


def title_html(note: Note) -> str:
    return f"<h3>{escape(note.title(language()))}</h3>"


def standing_html(note: Note) -> str:
    return f'<p class="{note.role}">{escape(say(note.standing))}</p>'


def body_html(note: Note, before_sources: str = "") -> str:
    from ....notes.rendering import render_markdown

    html = render_markdown(note.body(language())) + before_sources
    if note.sources:
        labels = (source.partition("://")[2].removeprefix("github.com/") for source in note.sources)
        html += heading(tr("Sources")) + bullets(list(map(link, note.sources, labels)))
    return html


def rules_html(note: Note) -> str:
    rules = ["<br>".join(escape(breakable(line)) for line in describe_rule(rule)) for rule in note.rules]
    return heading(tr("Matches")) + bullets(rules)


def reasons_html(match: NoteMatch, linked: bool = True, numbered: bool = True) -> str:
    """List what matched, each place linked to `reason:N`. A preview has no real line numbers."""
    items = []
    for number, reason in enumerate(match.reasons):
        item = escape(breakable(say(reason.text)))
        if reason.file and reason.line:
            place = reason.file.rpartition("/")[2] + f":{reason.line}" * numbered
            item += " " + (link(f"reason:{number}", place) if linked else muted(escape(place)))
        items.append(item)
    if match.ranks:
        ranks = describe_ranges(match.ranks)
        seen = tr("On ranks {ranks}", ranks=ranks) if match.ranks[1:] else tr("On rank {rank}", rank=ranks)
        items.append(escape(seen))
    return heading(tr("What matched")) + bullets(items)


class NotePage(QTextBrowser):
    """Shows a note, or other rich text of ours. It loads nothing, and opens a web address only on a click."""

    activated = Signal(str, str)
    """The scheme and the rest of a link that is no web address."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._html = ""
        self.setOpenLinks(False)
        self.document().setIndentWidth(16)
        self.document().setDocumentMargin(10)
        self.anchorClicked.connect(self._follow)
        self.highlighted.connect(self._tell_address)
        theme.changed.connect(self._draw)

    def show_html(self, html: str, keep_position: bool = False) -> None:
        if html != self._html:
            self._html = html
            self._draw()
        if not keep_position:
            self.verticalScrollBar().setValue(0)

    def loadResource(self, type: int, name: QUrl | str) -> None:
        return None

    def _draw(self) -> None:
        colours, position = theme.colours(), self.verticalScrollBar().value()
        family = theme.log_font().families()[0]
        self.document().setDefaultStyleSheet(f"""
            a {{ color: {colours.accent}; text-decoration: none }}
            h3 {{ margin: 0 0 2px 0; font-size: large }}
            h4, h5, h6 {{ margin: 12px 0 2px 0; font-size: medium }}
            p, pre {{ margin: 2px 0 4px 0; white-space: normal }}
            pre {{ white-space: pre-wrap }}
            ul, ol {{ margin: 0 }}
            li {{ margin-top: 3px }}
            code, pre {{ background-color: {colours.raised}; font-family: "{family}" }}
            .muted, .harmless {{ color: {colours.muted} }}
            .cause, .error {{ color: {colours.error} }}
            .victim {{ color: {colours.warning} }}
            .success {{ color: {colours.success} }}
        """)
        self.setHtml(self._html)
        self.verticalScrollBar().setValue(position)

    def _tell_address(self, url: QUrl) -> None:
        address = url.toString(QUrl.ComponentFormattingOption.FullyEncoded)
        self.setToolTip(plain_tooltip(address) if is_web_address(address) else "")

    def _follow(self, url: QUrl) -> None:
        if url.scheme() in ("http", "https"):
            QDesktopServices.openUrl(url)
        else:
            self.activated.emit(url.scheme(), url.path())
