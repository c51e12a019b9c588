"""Words on screen: in the chosen language, and never taken for markup."""

import html

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtWidgets import QLabel, QWidget

from ...base.language import language, set_language

_translators: list[QTranslator] = []


def choose_language(choice: str) -> None:
    """Set our language and that of Qt's own dialogs, for the widgets made afterwards. It may be `system`."""
    set_language(next(iter(QLocale.system().uiLanguages()), "en") if choice == "system" else choice)
    while _translators:
        QCoreApplication.removeTranslator(_translators.pop())
    if language() == "zh":
        _translators.append(translator := QTranslator())
        translator.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
        QCoreApplication.installTranslator(translator)


def plain_label(
    text: str = "",
    parent: QWidget | None = None,
    *,
    wrap: bool = False,
    selectable: bool = False,
    style: str | None = None,
) -> QLabel:
    """A label that is safe for log text. `style` is `heading`, `muted`, `warning` or `error`."""
    label = QLabel(parent)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    label.setProperty("look", style)
    if selectable:
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


def plain_tooltip(text: str) -> str:
    """Make a tooltip that shows just this text. It is HTML, or Qt would guess whether it is."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def plain_menu_text(text: str) -> str:
    """Escape text for menus, buttons and tabs, where `&` marks a key."""
    return text.replace("&", "&&")
