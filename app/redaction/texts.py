"""Change every text in a verdict or a report, and keep it translatable."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from functools import cache, partial
from typing import Any, Literal, TypeVar, cast, get_args, get_origin

from ..base.phrases import Bilingual, Phrase

_NOTE_FIELDS = ("id", "urls")
_Value = TypeVar("_Value")
Change = Callable[[str], str]


def map_texts(value: _Value, change: Change) -> _Value:
    """Copy nested dataclasses and plain tuples, with `change` applied to each text that a log may give."""
    result: Any = value
    if isinstance(value, str):
        result = change(value)
    elif type(value) is tuple:
        result = tuple(map_texts(each, change) for each in result)
    elif is_dataclass(value) and not isinstance(value, type):
        names = _open_fields(cast(type, type(value)))
        result = replace(value, **{name: map_texts(getattr(value, name), change) for name in names})
    return cast(_Value, result)


@cache
def _open_fields(kind: type) -> list[str]:
    """Name a dataclass's fields, but for those that hold one of our own words, or name a note."""
    return [
        field.name
        for field in fields(kind)
        if field.name not in _NOTE_FIELDS
        and Literal not in map(get_origin, (field.type, *get_args(field.type)))
    ]


def rewriting(change: Change) -> Change:
    return partial(rewrite, change=change)


def rewrite(text: str, change: Change) -> str:
    """Change a text. A `Phrase` stays one if changing its values alone gives the same English."""
    changed = change(text)
    if isinstance(text, Bilingual):
        return Bilingual(changed, change(text.chinese))
    if changed == text:
        return text
    if isinstance(text, Phrase):
        values = {
            name: value if isinstance(value, int | float) else rewrite(_as_text(value), change)
            for name, value in text.values.items()
        }
        if (rebuilt := Phrase(text.template, **values)) == changed:
            return rebuilt
    return changed


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else str(value)
