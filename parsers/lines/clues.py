"""What a log's own prefixes are learned by: `resources/prefixes.toml`, compiled."""

import re
from collections.abc import Mapping
from typing import Any

from .records import OPENING, name_of, pairs_in


class Clues:
    def __init__(self, document: Mapping[str, Any]) -> None:
        self.stack = re.compile("|".join(document["stack"]["patterns"]).encode())
        """The beginning of a line of a stack."""
        self.message = re.compile("|".join(document["message"]["patterns"]).encode())
        """Text that belongs to a message, however often it repeats."""
        keys = dict(document["keys"])
        self.detail_keys: str = keys.pop("detail")
        self._keys = re.compile("|".join(f"(?P<{field}>{pattern})" for field, pattern in keys.items()))

    def field_named(self, key: str) -> str | None:
        """The field that a key stands for, such as `rank` for `RankID`."""
        found = self._keys.fullmatch(key.lower())
        return found.lastgroup if found else None

    def is_log_record(self, line: bytes) -> bool:
        """Whether the line is a record with a message and a time or level, as no line of a data set is."""
        pairs = pairs_in(line.decode(errors="replace")) if OPENING.match(line) else ()
        fields = {self.field_named(name_of(key)) for key, value in pairs if value}
        return "message" in fields and ("time" in fields or "level" in fields)
