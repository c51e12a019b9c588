"""Words on screen: translated, and never taken for markup."""

import html

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtWidgets import QLabel, QWidget

from ..errors import InputError
from ..phrases import Phrase
from ..resources import RESOURCES

CONTEXT = "paddlelogview"
_translators: list[QTranslator] = []


def tr(template: str, /, **values: object) -> str:
    """`tr("{count} new lines", count=3)`. The template must be a literal; do not call this on import."""
    return _fill(template, values)


def say(text: str | BaseException) -> str:
    """Translate a `Phrase` from the core, or an error that carries one. Other text comes back as it is."""
    if isinstance(text, BaseException):
        return say(text.args[0]) if len(text.args) == 1 and isinstance(text.args[0], str) else str(text)
    return _fill(text.template, text.values) if isinstance(text, Phrase) else text


def say_refusal(error: Exception) -> str:
    """For a worker's `on_error`: the words for bad input. Any other error is a bug, and is raised."""
    if not isinstance(error, InputError):
        raise error
    return say(error)


def _fill(template: str, values: dict[str, object]) -> str:
    if _translators:
        template = QCoreApplication.translate(CONTEXT, template)
        values = {name: say(value) if isinstance(value, Phrase) else value for name, value in values.items()}
    return template.format(**values)


def language() -> str:
    """`en` or `zh`."""
    return "zh" if _translators else "en"


def set_language(choice: str) -> None:
    """`en`, `zh` or `system`. It holds for the widgets that are made afterwards."""
    while _translators:
        QCoreApplication.removeTranslator(_translators.pop())
    if choice == "system":
        choice = next(iter(QLocale.system().uiLanguages()), "en")
    if choice.startswith("zh"):
        for name, folder in (
            ("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)),
            ("paddlelogview_zh_CN", str(RESOURCES / "translations")),
        ):
            translator = QTranslator()
            translator.load(name, folder)
            QCoreApplication.installTranslator(translator)
            _translators.append(translator)


def plain_label(
    text: str = "",
    parent: QWidget | None = None,
    *,
    wrap: bool = False,
    selectable: bool = False,
    style: str | None = None,
) -> QLabel:
    """A label that is safe for log text. `style` is `title`, `heading`, `muted`, `warning` or `error`."""
    label = QLabel(parent)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    label.setProperty("look", style)
    if selectable:
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


def plain_tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so make it HTML that shows this text."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def plain_menu_text(text: str) -> str:
    """For menus, buttons and tabs, where `&` marks a key."""
    return text.replace("&", "&&")
