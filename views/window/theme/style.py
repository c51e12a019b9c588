"""Dress every standard widget in the theme, and follow the system's light or dark setting."""

from dataclasses import asdict
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from ....resources import RESOURCES
from .. import theme

_SANS_FAMILIES = ("Inter", "Noto Sans", "Ubuntu", "Liberation Sans")
# Left to itself, Qt may draw Chinese with a Japanese font, whose characters differ.
_CHINESE_FAMILIES = ("Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei UI")


def apply(choice: str) -> None:
    """Apply the theme `light`, `dark` or `system`."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if choice == "system":
        choice = "dark" if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    colours = theme.DARK if choice == "dark" else theme.LIGHT
    if not application.styleSheet():
        application.setStyle("Fusion")
        application.setFont(_interface_font())
    elif colours is theme.colours():
        return
    application.setPalette(_palette(colours))
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(
        sheet.substitute(
            asdict(colours),
            icons=(RESOURCES / "icon").as_posix(),
            hero_size=f"{QFont().pointSizeF() * 2:.1f}pt",
            shade="dark" if colours.dark else "light",
        )
    )
    theme.use(colours)


def _interface_font() -> QFont:
    font, installed = QApplication.font(), set(QFontDatabase.families())
    families = [font.family()]
    if font.family() in ("Sans Serif", "Sans"):  # no desktop has chosen one
        families = [family for family in _SANS_FAMILIES if family in installed][:1] or families
        font.setPointSizeF(10)
    font.setFamilies([*families, *(family for family in _CHINESE_FAMILIES if family in installed)])
    return font


def _palette(colours: theme.Colours) -> QPalette:
    role = QPalette.ColorRole
    made = QPalette(QColor(colours.raised), QColor(colours.window))
    for colour, roles in (
        (colours.window, (role.Window, role.AlternateBase)),
        (colours.base, (role.Base, role.ToolTipBase)),
        (colours.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (colours.muted, (role.PlaceholderText,)),
        (colours.border, (role.Mid,)),
        (colours.selection, (role.Highlight,)),
        (colours.accent, (role.Link, role.LinkVisited, role.Accent)),
    ):
        for each in roles:
            made.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        made.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.faint))
    return made
