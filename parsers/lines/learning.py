"""Learn the prefixes that no format describes from a log's own lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from .clues import Clues
from .formats import PREFIX_LIMIT, ZERO_DIGITS, Format, FormatSet
from .guarded import GuardedPattern
from .leads import Lead, Sign, leads_of, rest_of
from .line import Line, parse_line
from .prefix import overlay
from .record_learning import with_records
from .templates import WORD, Names, Token, stem_of, tokens_of, write_template

HEAD_BYTES = 64 << 10
"""A log's formats are learned from this much of its start."""
_MOST_PREFIXES, _MOST_TRIES, _MOST_TOKENS = 4, 6, 32
_NEARLY_ALL = 0.9
_LEAST_SHARES = {Sign.STACK: 0, Sign.FORMAT: 0, Sign.SEPARATOR: _NEARLY_ALL, Sign.TIME: 0.5}
_FEWEST_LINES = {Sign.STACK: 2, Sign.FORMAT: 2, Sign.SEPARATOR: 8, Sign.TIME: 1}
_SHARE_BEFORE_FORMATS = 0.1
_FEWEST_OPENINGS = 4
"""Behind a prefix, messages begin in many ways. Behind a message's first words they do not."""
_MOST_SHAPES = 64
_ROLE_TAG = (b"[", WORD, b"]", b":")
"""With no blank behind it, this is a launcher's tag of a role and a local rank, such as `[actor3]:`."""
_LEADING_COLOURS = re.compile(rb"\A(?:\x1b\[[\d;]*m)+")
_OPENING = re.compile(rb"[^A-Za-z\x80-\xff]*([A-Za-z\x80-\xff]*)")


class _Candidate(NamedTuple):
    sign: Sign
    logger: Format | None
    kinds: tuple[bytes, ...]
    """Of its tokens."""


class _Sample:
    """The lines that are not blank, and their shapes."""

    def __init__(self, text: bytes) -> None:
        # What follows a carriage return is a progress bar's next state.
        lines = [line[:PREFIX_LIMIT].partition(b"\r")[0] for line in text.split(b"\n")]
        self.lines = [line for line in lines if line.strip()]
        self.shapes = b"\n".join(self.lines).translate(ZERO_DIGITS).splitlines()
        self.counts = Counter(self.shapes)

    def count(self, shapes: Iterable[bytes]) -> int:
        """How many lines have one of these shapes."""
        return sum(self.counts[shape] for shape in shapes)

    def words(self, tokens: Mapping[bytes, Sequence[Token]], place: int) -> list[bytes]:
        """What the token at this place is on each line that has one of the shapes."""
        spans = {shape: slice(own[place].start, own[place].end) for shape, own in tokens.items()}
        return [
            line[spans[shape]] for line, shape in zip(self.lines, self.shapes, strict=True) if shape in spans
        ]


def learn_formats(head: bytes, formats: FormatSet, clues: Clues) -> FormatSet:
    """The formats, with those that a log's first bytes show. The same result is the same object."""
    sample = _Sample(head)
    formats = _with_prefixes(sample, formats, clues, (Sign.STACK, Sign.FORMAT))
    if (recorded := with_records(head, sample.counts, formats, clues)) is not formats:
        return recorded
    return _with_prefixes(sample, formats, clues, tuple(Sign))


def strip_late_prefixes(lines: Sequence[Line], formats: FormatSet, clues: Clues) -> list[Line]:
    """Read an excerpt's lines again behind any prefix that only begins after the log's first bytes."""
    bodies = [b"" if "\n" in line.body else line.body.encode(errors="replace") for line in lines]
    wider = _with_prefixes(_Sample(b"\n".join(bodies)), formats, clues, (Sign.STACK, Sign.FORMAT))
    stripped = list(lines)
    for place, (line, body) in enumerate(zip(lines, bodies, strict=True)) if wider is not formats else ():
        if any(each.once for each, _ in wider.layers(body)):
            inner = parse_line(body, line.number, wider)
            prefix = overlay(line.prefix._replace(format=None), inner.prefix)
            stripped[place] = line._replace(prefix=prefix, body=inner.body, message=inner.message)
    return stripped


def _with_prefixes(sample: _Sample, formats: FormatSet, clues: Clues, signs: Collection[Sign]) -> FormatSet:
    for _ in range(_MOST_PREFIXES):
        candidates = _candidates(sample, formats, clues, signs)
        learned = (_format_of(each, leads, sample, formats, clues) for each, leads in candidates)
        format_ = next((each for each in learned if each and each not in formats.formats), None)
        if format_ is None:
            break
        formats = formats.with_format(format_)
    return formats


def _candidates(
    sample: _Sample, formats: FormatSet, clues: Clues, signs: Collection[Sign]
) -> list[tuple[_Candidate, dict[bytes, Lead]]]:
    """The kinds of lead that enough lines have, the likeliest first, each with its leads by shape."""
    found: dict[_Candidate, dict[bytes, Lead]] = defaultdict(dict)
    for shape in sample.counts:
        for candidate, lead in _candidates_in(shape, formats, clues):
            if lead.sign in signs:
                found[candidate][shape] = lead
    counts = {candidate: sample.count(leads) for candidate, leads in found.items()}
    proven = [
        candidate
        for candidate, count in counts.items()
        if count >= max(_FEWEST_LINES[candidate.sign], _LEAST_SHARES[candidate.sign] * len(sample.lines))
        and (candidate.sign != Sign.STACK or _holds_a_stack(found[candidate]))
    ]
    proven.sort(key=lambda each: (each.sign, -counts[each], -len(each.kinds)))
    return [(candidate, found[candidate]) for candidate in proven[:_MOST_TRIES]]


@lru_cache(maxsize=1 << 15)
def _candidates_in(shape: bytes, formats: FormatSet, clues: Clues) -> list[tuple[_Candidate, Lead]]:
    logger = rest_of(shape, formats).logger
    found = []
    for lead in leads_of(shape, formats, clues):
        kinds = tuple(token.kind for token in tokens_of(lead.text, 0, _MOST_TOKENS))
        if len(kinds) < _MOST_TOKENS:
            found.append((_Candidate(lead.sign, logger, kinds), lead))
    return found


def _holds_a_stack(leads: dict[bytes, Lead]) -> bool:
    """Whether one text stands before two different lines of a stack, and not only before its heading."""
    proofs = defaultdict(set)
    for lead in leads.values():
        proofs[stem_of(lead.text)].add(lead.proof)
    return any(len(each) > 1 for each in proofs.values())


def _members(
    candidate: _Candidate, leads: dict[bytes, Lead], sample: _Sample, formats: FormatSet, clues: Clues
) -> dict[bytes, tuple[Token, ...]]:
    """The shapes that begin as the candidate's leads do, though they show no sign, and their tokens."""
    alike: dict[bytes, tuple[Token, ...]] = {}
    texts: dict[bytes, bytes] = {}
    for shape in sample.counts:
        logger, start, _ = rest_of(shape, formats)
        tokens = tokens_of(shape, start, len(candidate.kinds)) if logger is candidate.logger else None
        if tokens is not None and tuple(token.kind for token in tokens) == candidate.kinds:
            alike[shape] = tokens
            texts[shape] = b" ".join(stem_of(shape[at:end]) for kind, at, end in tokens if kind == WORD)
    known = {texts[shape] for shape in leads if shape in texts}
    if sample.count(alike) >= _NEARLY_ALL * len(sample.lines):
        # Other writers' lines recur, and go on in several ways. Each message's own first word does not.
        shapes_of = Counter(texts.values())
        known |= {text for text in shapes_of if shapes_of[text] > 2 and not clues.message.search(text)}
    return {shape: tokens for shape, tokens in alike.items() if texts[shape] in known}


def _format_of(
    candidate: _Candidate, leads: dict[bytes, Lead], sample: _Sample, formats: FormatSet, clues: Clues
) -> Format | None:
    """The candidate's format, if the lines bear it out."""
    sign, logger, kinds = candidate
    members = _members(candidate, leads, sample, formats, clues)
    count = sample.count(members)
    ends = {shape: own[-1].end if own else rest_of(shape, formats).start for shape, own in members.items()}
    # The index reads each shape of a prefix once, so an id on every line would make it crawl.
    if not count or len({shape[:end] for shape, end in ends.items()}) > max(_MOST_SHAPES, count // 2):
        return None
    is_general = count >= _NEARLY_ALL * len(sample.lines)
    is_logged = logger is not None and logger.has("level")
    is_rare = sample.count(leads) < _SHARE_BEFORE_FORMATS * len(sample.lines)
    if sign == Sign.FORMAT and is_rare and (is_logged or not is_general):
        return None

    words = [sample.words(members, place) for place, kind in enumerate(kinds) if kind == WORD]
    rests = [_LEADING_COLOURS.sub(b"", shape[end:]) for shape, end in ends.items()]
    gap = min((len(rest) - len(rest.lstrip(b" \t")) for rest in rests if rest.strip()), default=1)
    names: Names = "none" if sign == Sign.TIME else "stated" if is_logged else "all"
    if kinds == _ROLE_TAG and not gap:
        names = "role"
    template = write_template(kinds, words, clues, is_general=is_general or sign == Sign.TIME, names=names)
    if sign == Sign.SEPARATOR and not _is_before_messages(words, rests, template.fields, is_logged):
        return None

    pattern = _pattern_of(logger) + template.pattern + rb"[ \t]{0,%d}" % gap
    is_a_logger = sign == Sign.TIME or (sign == Sign.SEPARATOR and (is_logged or "level" in template.fields))
    return _learned_format(pattern, wrapper=not is_a_logger, keeps_text=sign == Sign.TIME)


def _pattern_of(logger: Format | None) -> bytes:
    """What matches up to the rest of a line that has this logger's prefix."""
    if logger is None:
        return b""
    skip = b"(?:%s)?+" % logger.skip.source if logger.skip and logger.has("level") else b""
    return b"(?:%s)%s" % (logger.pattern.source, skip)


def _is_before_messages(
    words: list[list[bytes]], rests: list[bytes], fields: Collection[str], is_logged: bool
) -> bool:
    """Whether text that ends in a separator is a prefix, and neither the keys of a table nor a message."""
    varying = [values for values in words if len(set(values)) > 1]
    if ("rank" in fields or "local_rank" in fields) and varying:
        return True
    if is_logged or (not fields and any(values[0][:1].isalpha() for values in varying)):
        return False
    openings = {found[1] for rest in rests if (found := _OPENING.match(rest))}
    names_hosts = "host" in fields and len(words) == 1 and b"-" in words[0][0]
    return "level" in fields or names_hosts or len(openings) >= _FEWEST_OPENINGS


@lru_cache(maxsize=1024)
def _learned_format(pattern: bytes, *, wrapper: bool, keeps_text: bool) -> Format:
    return Format("learned", GuardedPattern(pattern), wrapper=wrapper, once=True, keeps_text=keeps_text)
