"""Mask secrets, and on request who and where, in what leaves the user's machine."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import TYPE_CHECKING, NamedTuple, TypeVar, cast
from urllib.parse import quote, unquote

from ..base.verdict import Verdict
from ..parsers.lines.excerpt import Excerpt
from .credentials import find_secrets
from .shapes import LABELS, Secret
from .texts import map_texts, rewrite

if TYPE_CHECKING:
    from .identities import Identities, Kind

MASK = "[redacted]"
_SHORTEST_KNOWN = 6
"""A shorter secret is masked only beside its name: elsewhere it is more likely a number or a word."""
_LONGEST_KNOWN = 256
_WHOLE_WORD_BELOW = 12
_Value = TypeVar("_Value")


class Masking(NamedTuple):
    label: str
    """The setting's name, or the kind of thing."""
    original: str
    replacement: str


class _KnownSecrets:
    """Finds values that were seen beside a secret's name, however many there are."""

    def __init__(self) -> None:
        self._labels: dict[str, str] = {}
        self._lengths: dict[str, set[int]] = {}
        self._sorted: list[str] = []

    def add(self, secret: str, label: str) -> None:
        words = secret.replace("\\n", " ").split()
        parts = (
            words if label == LABELS["private key"] else [word for word in words[:1] if not word.isalpha()]
        )
        for value in (secret, *parts):
            for form in {value, unquote(value), quote(value, safe="", errors="replace")}:
                for start in range(0, len(form), _LONGEST_KNOWN):
                    piece = form[start : start + _LONGEST_KNOWN]
                    if len(piece) >= _SHORTEST_KNOWN:
                        self._labels.setdefault(piece, label)
                        self._lengths.setdefault(piece[:_SHORTEST_KNOWN], set()).add(len(piece))

    def find(self, text: str) -> Iterator[Secret]:
        heads = self._lengths
        places = range(len(text) if heads else 0)
        for start in [at for at in places if text[at : at + _SHORTEST_KNOWN] in heads]:
            for length in heads[text[start : start + _SHORTEST_KNOWN]]:
                value = text[start : start + length]
                if value in self._labels and not _is_inside_word(text, start, start + len(value)):
                    yield Secret(start, start + len(value), self._labels[value])
            yield from self._clipped_at(text, start)

    def _clipped_at(self, text: str, start: int) -> Iterator[Secret]:
        """The start of a secret, cut off by an ellipsis or by the end of a line."""
        window = text[start : start + _LONGEST_KNOWN].partition("\n")[0]
        head, ellipsis, _ = window.replace("...", "…").partition("…")
        if ellipsis or not head.isalpha():
            if len(self._sorted) != len(self._labels):
                self._sorted = sorted(self._labels)
            place = bisect_left(self._sorted, head)
            if place < len(self._sorted) and self._sorted[place].startswith(head):
                yield Secret(start, start + len(head), self._labels[self._sorted[place]])


def _is_inside_word(text: str, start: int, end: int) -> bool:
    value = text[start:end]
    if len(value) >= _WHOLE_WORD_BELOW or not (value.isalpha() or value.isdigit()):
        return False
    before = text[max(0, start - 2) : start]
    follows_point = value.isdigit() and before[:1].isdigit() and before.endswith(".")
    neighbours = before[-1:] + text[end : end + 1]
    return follows_point or any(each.isascii() and each.isalnum() for each in neighbours)


class Redactor:
    """Masks text. Let it `learn` from all the text first: a value is then masked wherever else it appears."""

    def __init__(self, *, secrets: bool = True, identities: bool = False) -> None:
        self.masked: Counter[Masking] = Counter()
        self._secrets = _KnownSecrets() if secrets else None
        self._identities: Identities | None = None
        if identities:
            from . import identities as module

            self._identities = module.Identities()

    def learn(self, texts: Iterable[str]) -> None:
        """Find the secrets and names in these lines. Equal lines are read once."""
        # XML and YAML give a value on the line after its name, so those two stay together.
        pairs = pairwise(chain([""], texts))
        text = "\n".join(
            dict.fromkeys(f"{above}\n{line}" if "value" in line else line for above, line in pairs)
        )
        if self._secrets:
            for secret, label in {text[start:end]: label for start, end, label in find_secrets(text)}.items():
                self._secrets.add(secret, label)
        if self._identities:
            self._identities.learn(text)

    def learn_hosts(self, hosts: Iterable[str | None]) -> None:
        if self._identities:
            for host in dict.fromkeys(filter(None, hosts)):
                user, _, name = host.rpartition("@")
                self._identities.add(user, "user")
                self._identities.add(name, "host")

    def learn_users(self, users: Iterable[str]) -> None:
        if self._identities:
            for user in users:
                self._identities.add(user, "user")

    def learn_excerpts(self, excerpts: Iterable[Excerpt]) -> None:
        """Learn from a run's excerpts, which hold the launcher's environment files and each log's start."""
        excerpts = tuple(excerpts)
        self.learn(line.message for excerpt in excerpts for line in excerpt.lines)
        self.learn_hosts(excerpt.host for excerpt in excerpts)
        self.learn_hosts(tag.host for excerpt in excerpts for tag in excerpt.line_counts)

    def redact(self, text: str) -> str:
        """Mask a text. A `Phrase` stays one, with its values masked, so that it can still be translated."""
        return rewrite(text, lambda part: self._mask(part, is_counted=part is text))

    def _mask(self, text: str, is_counted: bool) -> str:
        spans: list[tuple[Secret, bool]] = []
        if self._secrets:
            spans += [(found, True) for found in (*find_secrets(text), *self._secrets.find(text))]
        if self._identities:
            # `password@host` in a URL looks like an e-mail address, so blank out the secrets first.
            rest = list(text) if spans else text
            for (start, end, _), _ in spans:
                cast(list[str], rest)[start:end] = " " * (end - start)
            spans += [(found, False) for found in self._identities.find("".join(rest))]
        pieces: list[str] = []
        done = 0
        for (start, end, label), is_secret in sorted(spans, key=lambda span: (span[0].start, -span[0].end)):
            if done <= start < end:
                replacement = MASK
                if self._identities and not is_secret:
                    replacement = self._identities.stand_in(text[start:end], cast("Kind", label))
                if is_counted:
                    self.masked[Masking(label, text[start:end], replacement)] += 1
                pieces += [text[done:start], replacement]
            if start < end:
                done = max(done, end)
        return "".join([*pieces, text[done:]]) if pieces else text

    def redact_all(self, value: _Value) -> _Value:
        """A copy of nested dataclasses and tuples with every text redacted, after learning from them all."""
        texts: list[str] = []

        def collect(text: str) -> str:
            texts.append(text)
            return text

        map_texts(value, collect)
        self.learn(texts)
        return map_texts(value, self.redact)


def redact_verdict(verdict: Verdict, excerpts: Iterable[Excerpt] = ()) -> Verdict:
    """Mask a verdict. With the run's excerpts, a secret from its environment is masked in a message too."""
    redactor = Redactor()
    redactor.learn_excerpts(excerpts)
    return redactor.redact_all(verdict)
