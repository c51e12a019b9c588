"""The log's actions and their keys, grouped as menus want them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from ....base.language import tr

Menu = list[QAction | None]
"""None is a separator."""


class LogCommands:
    def __init__(self, owner: QWidget) -> None:
        def action(text: str, *keys: str, checked: bool | None = None, local: bool = False) -> QAction:
            made = QAction(text, owner)
            made.setShortcuts([QKeySequence(key) for key in keys])
            if checked is not None:
                made.setCheckable(True)
                made.setChecked(checked)
            if local:
                made.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            owner.addAction(made)
            return made

        self.save_lines = action(tr("Save the lines on view…"), "Ctrl+S")

        self.copy = action(tr("Copy"), "Ctrl+C", local=True)
        self.copy_messages = action(tr("Copy without prefixes"), "Ctrl+Shift+C")
        self.select_all = action(tr("Select all"), "Ctrl+A", local=True)
        self.bookmark = action(tr("Bookmark"), "M")
        self.comment = action(tr("Comment…"), "C")
        self.mark_cause = action(tr("Mark as the real cause…"))
        self.write_note = action(tr("Write a known-issue note…"))

        self.find = action(tr("Find"), "Ctrl+F", "/")
        self.find_next = action(tr("Find next"), "F3", "N")
        self.find_previous = action(tr("Find previous"), "Shift+F3", "Shift+N")
        self.results = action(tr("Search results"), "Ctrl+Shift+F", checked=True)
        self.add_filter = action(tr("Add a filter…"), "Ctrl+L", "F")
        self.hide_alike = action(tr("Hide lines like this one"), "H")
        self.only_alike = action(tr("Show only lines like this one"), "Shift+H")
        self.clear_filters = action(tr("Remove all filters"), "Ctrl+Shift+L")
        self.filter_context = action(tr("Context around filtered lines"), "X", checked=False)
        self.highlight = action(tr("Highlight the selection or search"), "Shift+M")
        self.save_filters = action(tr("Save the filters…"))
        self.saved_filters = action(tr("Saved filters and highlighters…"), "Shift+F")

        self.raw = action(tr("Raw lines"), "R", checked=False)
        self.wrap = action(tr("Wrap long lines"), "W", checked=False)
        self.prefixes = action(tr("Show prefixes"), "P", checked=True)
        self.fold_repeats = action(tr("Fold repeated lines"), "Shift+R", checked=True)
        self.zoom_in = action(tr("Zoom in"), "Ctrl++", "Ctrl+=")
        self.zoom_out = action(tr("Zoom out"), "Ctrl+-")
        self.zoom_reset = action(tr("Usual size"), "Ctrl+0")

        self.go_to = action(tr("Go to line or time…"), "Ctrl+G")
        self.next_error = action(tr("Next error"), "E")
        self.previous_error = action(tr("Previous error"), "Shift+E")
        self.start = action(tr("Go to the start"), "G", "Ctrl+Home")
        self.end = action(tr("Go to the end and follow"), "Shift+G", "Ctrl+End")
        self.back = action(tr("Back"), "{")
        self.forward = action(tr("Forward"), "}")
        self.open_frame = action(tr("Open this frame in the editor"), "Shift+O")

        self.switches = {
            "raw": self.raw,
            "wrap": self.wrap,
            "prefixes": self.prefixes,
            "fold_repeats": self.fold_repeats,
            "filter_context": self.filter_context,
        }
        """By their names in the view model's `Switches`."""

        copying: Menu = [self.copy, self.copy_messages, self.select_all]
        annotating: Menu = [self.bookmark, self.comment, self.mark_cause, self.write_note]
        alike: Menu = [self.hide_alike, self.only_alike]
        self.edit: Menu = [*copying, self.save_lines, None, *annotating]
        self.search: Menu = [self.find, self.find_next, self.find_previous, self.results, None]
        self.search += [self.add_filter, *alike, self.filter_context, self.clear_filters, None]
        self.search += [self.highlight, self.save_filters, self.saved_filters]
        self.view: Menu = [self.raw, self.wrap, self.prefixes, self.fold_repeats, None]
        self.view += [self.zoom_in, self.zoom_out, self.zoom_reset]
        self.go: Menu = [self.go_to, self.next_error, self.previous_error, None, self.start, self.end]
        self.go += [self.back, self.forward, self.open_frame]
        self.context: Menu = [*copying, None, *alike, self.highlight, None, *annotating, None]
        self.context += [self.raw, self.wrap]
