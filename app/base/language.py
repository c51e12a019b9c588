"""Translate the program's own words. Log text is never translated.

A catalogue is a TOML file of `"English template" = "translation"`, one for each room.
"""

import tomllib

from ..resources import RESOURCES
from .errors import InputError
from .phrases import Bilingual, Phrase

_catalogue: dict[str, str] = {}


def tr(template: str, /, **values: object) -> str:
    """`tr("{count} new lines", count=3)`. The template must be a literal; do not call this on import."""
    return _fill(template, values)


def say(text: str | BaseException) -> str:
    """Translate a `Phrase`, or an error that carries one. Other text comes back as it is."""
    if isinstance(text, BaseException):
        return say(text.args[0]) if len(text.args) == 1 and isinstance(text.args[0], str) else str(text)
    if isinstance(text, Bilingual) and _catalogue:
        return text.chinese
    return _fill(text.template, text.values) if isinstance(text, Phrase) else text


def say_refusal(error: Exception) -> str:
    """Give the words for bad input. Any other error is a bug, and is raised."""
    if not isinstance(error, InputError):
        raise error
    return say(error)


def language() -> str:
    """The language in use: `en` or `zh`."""
    return "zh" if _catalogue else "en"


def set_language(name: str) -> None:
    """Use Chinese from now on for a name such as `zh` or `zh-CN`, and English for any other."""
    global _catalogue
    _catalogue = read_catalogue() if name.lower().startswith("zh") else {}


def read_catalogue() -> dict[str, str]:
    return {
        template: translation
        for path in sorted((RESOURCES / "translations" / "zh").glob("*.toml"))
        for template, translation in tomllib.loads(path.read_text("utf-8")).items()
    }


def _fill(template: str, values: dict[str, object]) -> str:
    said = {name: say(value) if isinstance(value, str) else value for name, value in values.items()}
    return _catalogue.get(template, template).format(**said)
