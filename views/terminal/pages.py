"""The paragraphs of the pages that lie beside the log: evidence, notes, annotations and filters."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from rich.console import Console
from rich.text import Text as RichText
from rich.theme import Theme

from ...base.errors import InputError
from ...base.language import language, say, tr
from ...base.plain_text import clip, printable
from ...base.progress import Concern
from ...base.textfiles import read_text
from ...base.verdict import Evidence
from ...runs.snapshot import Snapshot
from ...viewmodel.annotating import RunAnnotator, describe_annotation
from ...viewmodel.browser import Browser
from ...viewmodel.filters import Filter
from ...viewmodel.reasons import leading_note, list_reasons, note_heading, shortened
from .drawing import ink
from .lists import ListItem, heading

GoToLine = Callable[[int], object]
_LONGEST_ORIGINAL = 50_000
_NOTE_STYLES = {
    "markdown.code": "cyan",
    "markdown.h2": "bold",
    "markdown.h3": "bold",
    "markdown.item.bullet": "dim",
    "markdown.item.number": "dim",
    "markdown.link": "none",
}


def _muted(words: str) -> ListItem:
    return ListItem(RichText(words, "dim"))


def evidence_page(snapshot: Snapshot, warnings: Sequence[str], go: GoToLine) -> list[ListItem]:
    verdict, items = snapshot.verdict, []
    if verdict.evidence:
        items += [*heading(tr("Evidence")), *_pieces(snapshot, verdict.evidence, go)]
    if verdict.concerns:
        items += [*heading(tr("Concerns")), *_pieces(snapshot, verdict.concerns, go)]
    for title, texts in (
        (tr("Looked for and not found"), verdict.missing_evidence),
        (tr("Warnings"), warnings),
    ):
        if texts:
            items += heading(title)
            items += [ListItem(RichText(printable(text)), "- ") for text in shortened(texts)]
    return items[1:] or [_muted(tr("When a rank fails or stalls, the evidence appears here."))]


def _pieces(snapshot: Snapshot, pieces: Sequence[Evidence | Concern], go: GoToLine) -> list[ListItem]:
    items = []
    for number, (words, place, line_id) in enumerate(list_reasons(snapshot, pieces), 1):
        text = RichText(printable(words))
        if place:
            text.append(f"  {place}", "dim" if line_id is None else "blue")
        choose = None if line_id is None else partial(go, line_id)
        items.append(ListItem(text, RichText(f"{number} ", "dim"), choose))
    return items


def notes_page(snapshot: Snapshot, first_id: str | None, width: int) -> list[ListItem]:
    """Every note of the run, with one of them first. Markdown is slow to import: call it on a worker."""
    from rich.markdown import Markdown

    console, items = Console(width=max(20, width), theme=Theme(_NOTE_STYLES)), []
    leading = leading_note(snapshot, first_id)
    if leading is None:
        is_ok = snapshot.verdict.outcome == "ok"
        nothing = tr("No failure seen, so there is nothing to look up.")
        items += [_muted(""), _muted(nothing if is_ok else tr("No note explains this failure."))]
    for match in sorted(snapshot.notes, key=lambda each: each is not leading):
        note = match.note
        kind = note_heading(match) if match is leading or match.explains_verdict else tr("Also in these logs")
        items += [
            *heading(f"{kind}: {printable(note.title(language()))}"),
            *([] if note.fallback else [_muted(say(note.standing))]),
            _muted(""),
        ]
        body = Markdown(printable(note.body(language())), code_theme="ansi_light", hyperlinks=False)
        follows_heading = False
        for line in console.render_lines(body, pad=False):
            text = RichText.assemble(*((segment.text, segment.style or "") for segment in line))
            text.rstrip()
            if text or not follows_heading:
                items.append(ListItem(text))
            follows_heading = bool(text) and all(
                each.style and each.style.bold for each in line if each.text.strip()
            )
        items += [ListItem(RichText(printable(source), "blue")) for source in note.sources]
    return items[1:]


def originals_page(snapshot: Snapshot) -> list[ListItem]:
    """The repaired logs as they came. It waits on the disk."""
    items = []
    for file in snapshot.listing.files:
        if file.original:
            try:
                text = clip(read_text(file.original), _LONGEST_ORIGINAL)
            except InputError as error:
                text = say(error)
            items += [*heading(file.name), ListItem(RichText(printable(text).expandtabs()))]
    return items[1:] or [_muted(tr("No log of this run needed repair."))]


def annotations_page(annotator: RunAnnotator, attempt: int, go: GoToLine) -> list[ListItem]:
    items = []
    for each in annotator.annotations.items:
        title, _, rest = describe_annotation(each, attempt).partition("\n")
        choose = partial(annotator.edit, each) if each.line_id is None else partial(go, each.line_id)
        text = RichText.assemble((title, "bold"), "\n", rest)
        items.append(ListItem(text, RichText("* ", "bold blue"), choose, partial(annotator.remove, each)))
    return items or [_muted(tr("In the log, m bookmarks a line and c comments on it."))]


def filters_page(browser: Browser, add: Callable[[], object], save: Callable[[], object]) -> list[ListItem]:
    def put(at: int, *new: Filter) -> None:
        browser.set_filters([*browser.filters[:at], *new, *browser.filters[at + 1 :]])

    saved, items = browser.saved, heading(tr("Filters"))
    for at, each in enumerate(browser.filters):
        switched = partial(put, at, replace(each, enabled=not each.enabled))
        items.append(
            ListItem(describe_filter(each), "[x] " if each.enabled else "[ ] ", switched, partial(put, at))
        )
    items.append(ListItem(RichText(tr("Add a filter…"), "blue"), choose=add))
    if browser.filters:
        items.append(ListItem(RichText(tr("Save the filters…"), "blue"), choose=save))
        items.append(
            ListItem(RichText(tr("Remove all filters"), "blue"), choose=lambda: browser.set_filters([]))
        )
    if saved.stored.filter_sets or saved.stored.highlighters:
        items += heading(tr("Saved filters and highlighters"))
    for name, filters in saved.stored.filter_sets.items():
        use, remove = partial(browser.set_filters, filters), partial(saved.remove_set, name)
        items.append(ListItem(RichText(saved.describe_set(name)), choose=use, remove=remove))
    for highlighter in saved.stored.highlighters:
        text = RichText(highlighter.describe(), f"bold underline {ink(highlighter.colour % 8)}")
        items.append(ListItem(text, remove=partial(saved.toggle_highlighter, highlighter.pattern)))
    return items[1:]


def describe_filter(each: Filter) -> RichText:
    return RichText(printable(each.describe()), "" if each.enabled else "dim strike")
