"""Learn the prefixes that no format describes from a log's own lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from .clues import Clues
from .formats import PREFIX_LIMIT, ZERO_DIGITS, Format, FormatSet
from .guarded import GuardedPattern
from .leads import Lead, Sign, leads_of, rest_of
from .line import Line, parse_line
from .prefix import overlay
from .record_learning import with_records
from .records import OPENING
from .templates import WORD, Names, Token, stem_of, tokens_of, write_template

HEAD_BYTES = 64 << 10
"""A log's formats are learned from this much of its start."""
_MOST_PREFIXES, _MOST_TRIES, _MOST_TOKENS = 4, 6, 32
_NEARLY_ALL = 0.9
_LEAST_SHARES = {Sign.STACK: 0, Sign.FORMAT: 0, Sign.SEPARATOR: _NEARLY_ALL, Sign.TIME: 0.5}
_FEWEST_LINES = {Sign.STACK: 2, Sign.FORMAT: 2, Sign.SEPARATOR: 8, Sign.TIME: 1}
_SHARE_BEFORE_FORMATS = 0.1
_FEWEST_FIRST_WORDS = 4
"""Behind a prefix, messages begin in many ways. Behind a message's first words they do not."""
_MOST_SHAPES = 64
_ROLE_TAG = (b"[", WORD, b"]", b":")
"""With no blank behind it, this is a launcher's tag of a role and a local rank, such as `[actor3]:`."""
_LEADING_COLOURS = re.compile(rb"\A(?:\x1b\[[\d;]*m)+")
_FIRST_WORD = re.compile(rb"[^A-Za-z\x80-\xff]*([A-Za-z\x80-\xff]*)")


class _Candidate(NamedTuple):
    sign: Sign
    logger: Format | None
    kinds: tuple[bytes, ...]
    """Of its tokens."""


class _Sample:
    """The lines that are not blank, counted by shape."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        self._shapes = [shape[:PREFIX_LIMIT] for shape in text.translate(ZERO_DIGITS).split(b"\n")]
        self.counts = Counter(self._shapes)
        del self.counts[b""], self.counts[b"\r"]
        self.size = self.counts.total()

    @cached_property
    def lines(self) -> list[tuple[bytes, bytes]]:
        """Each with its shape."""
        return list(zip(self._text.split(b"\n"), self._shapes, strict=True))

    def count(self, shapes: Iterable[bytes]) -> int:
        """How many lines have one of these shapes."""
        return sum(self.counts[shape] for shape in shapes)

    def words(self, tokens: Mapping[bytes, Sequence[Token]], place: int) -> list[bytes]:
        """What the token at this place is on each line that has one of the shapes."""
        spans = {shape: slice(own[place].start, own[place].end) for shape, own in tokens.items()}
        return [line[spans[shape]] for line, shape in self.lines if shape in spans]


def learn_formats(head: bytes, formats: FormatSet, clues: Clues) -> FormatSet:
    """The formats, with those that a log's first bytes show. The same result is the same object."""
    sample = _Sample(head)
    formats = _with_prefixes(sample, formats, clues, tuple(Sign))
    starts = {shape: rest_of(shape, formats).start for shape in sample.counts if _is_record(shape, formats)}
    if not starts:
        return formats
    # One record of each shape shows as many keys as all of them.
    records = {shape: line[starts[shape] :] for line, shape in reversed(sample.lines) if shape in starts}
    are_most = 2 * sample.count(starts) > sample.size
    return with_records([*records.values()], formats, clues, are_most=are_most)


@lru_cache(maxsize=1 << 15)
def _is_record(shape: bytes, formats: FormatSet) -> bool:
    rest = rest_of(shape, formats)
    return rest.logger is None and OPENING.match(shape, rest.start) is not None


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
    leads = [(shape, lead) for shape in sample.counts for lead in leads_of(shape, formats, clues)]

    def is_enough(sign: Sign, shapes: Iterable[bytes]) -> bool:
        return sample.count(shapes) >= max(_FEWEST_LINES[sign], _LEAST_SHARES[sign] * sample.size)

    signs = [sign for sign in signs if is_enough(sign, {shape for shape, lead in leads if lead.sign == sign})]
    found: dict[_Candidate, dict[bytes, Lead]] = defaultdict(dict)
    for shape, lead in leads:
        if lead.sign in signs and len(tokens := tokens_of(lead.text, 0, _MOST_TOKENS)) < _MOST_TOKENS:
            kinds = tuple(token.kind for token in tokens)
            found[_Candidate(lead.sign, rest_of(shape, formats).logger, kinds)][shape] = lead
    proven = [
        (candidate, own)
        for candidate, own in found.items()
        if is_enough(candidate.sign, own) and (candidate.sign != Sign.STACK or _holds_a_stack(own))
    ]
    proven.sort(key=lambda pair: (pair[0].sign, -sample.count(pair[1]), -len(pair[0].kinds)))
    return proven[:_MOST_TRIES]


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
    if sample.count(alike) >= _NEARLY_ALL * sample.size:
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
    is_general = count >= _NEARLY_ALL * sample.size
    is_logged = logger is not None and logger.has("level")
    is_rare = sample.count(leads) < _SHARE_BEFORE_FORMATS * sample.size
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
    first_words = {found[1] for rest in rests if (found := _FIRST_WORD.match(rest))}
    names_hosts = "host" in fields and len(words) == 1 and b"-" in words[0][0]
    return "level" in fields or names_hosts or len(first_words) >= _FEWEST_FIRST_WORDS


@lru_cache(maxsize=1024)
def _learned_format(pattern: bytes, *, wrapper: bool, keeps_text: bool) -> Format:
    return Format("learned", GuardedPattern(pattern), wrapper=wrapper, once=True, keeps_text=keeps_text)
