"""Find secrets by the shapes in resources/secrets.toml."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

import msgspec

from ..base.cache import parse_shipped
from ..base.phrases import Phrase
from ..resources import RESOURCES

SecretKind = Literal["token", "password", "webhook", "private key"]
LABELS: dict[SecretKind, str] = {
    "token": Phrase("access token"),
    "password": Phrase("password"),
    "webhook": Phrase("webhook"),
    "private key": Phrase("private key"),
}


class Secret(NamedTuple):
    start: int
    end: int
    label: str
    """The setting's name, or what kind of thing was found."""


class SecretShape(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    kind: SecretKind
    hints: list[str]
    pattern: str
    masks: list[str]
    keeps: list[str]


@cache
def secret_shapes() -> list[SecretShape]:
    tables = parse_shipped((RESOURCES / "secrets.toml").read_text("utf-8"))
    return msgspec.convert(tables["shape"], list[SecretShape])


def find_shaped(text: str) -> Iterator[Secret]:
    for shape in secret_shapes():
        if any(hint in text for hint in shape.hints):
            for found in re.finditer(shape.pattern, text, re.ASCII):
                groups = (number for number, group in enumerate(found.groups(), 1) if group)
                yield from (Secret(*found.span(number), LABELS[shape.kind]) for number in groups)
