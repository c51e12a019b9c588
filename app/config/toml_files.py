"""Read the user's TOML files: settings, formats and failure patterns."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..base.textfiles import parse_toml, read_text
from .migration import repair_toml, store_migrated


def read_toml(path: Path) -> tuple[str, dict[str, Any]]:
    """Give a file's text and its table, with the keys in lower case. Raises InputError."""
    text = read_text(path)
    try:
        return text, lower_keys(parse_toml(text))
    except ValueError:
        text = repair_toml(text)
    try:
        table = lower_keys(parse_toml(text))
    except ValueError as error:
        raise InputError(Phrase("{path} is not valid TOML: {reason}", path=path, reason=error)) from None
    if str(table.get("version", 1)).strip() == "1":
        store_migrated(path, text)
    return text, table


def lower_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    """Spell the keys one way. `[[Signature]]` and `[[signature]]` make one list."""
    lowered: dict[str, Any] = {}
    for written, value in table.items():
        earlier = lowered.get(key := plain_key(written))
        lowered[key] = earlier + value if isinstance(earlier, list) and isinstance(value, list) else value
    return lowered


def plain_key(written: str) -> str:
    return written.strip().lower().replace("-", "_")
