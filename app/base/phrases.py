"""Sentences that are worded in English now, and translated when they are shown."""

from typing import Any, Self


class Phrase(str):
    """English text that remembers its template: `Phrase("Rank {rank} failed first", rank=3)`.

    Write the template as a literal, so that the test of the catalogues finds it.
    """

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, /, **values: object) -> Self:
        phrase = super().__new__(cls, template.format(**values))
        phrase.template, phrase.values = template, values
        return phrase

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.template,), self.values


class Bilingual(str):
    """English text that brings its own Chinese, as a note's title does."""

    chinese: str

    def __new__(cls, english: str, chinese: str = "") -> Self:
        text = super().__new__(cls, english)
        text.chinese = chinese or english
        return text
