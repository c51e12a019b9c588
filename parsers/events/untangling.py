"""From a log's physical lines to what each writer meant as a line."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from ..lines.excerpt import Excerpt
from ..lines.formats import FormatSet
from ..lines.line import Line, parse_line
from ..lines.prefix import Prefix, Tag
from .tracebacks import HEADER

_MPI_TAG = re.compile(
    r"(?:[A-Z][a-z]{2} [A-Z][a-z]{2} [ \d]?\d [\d:]{8} \d{4})?\[\d+,\d+\]<std(?:out|err|diag)>:"
)
_GLUED = re.compile(
    r"Traceback(?<!C\+\+ Traceback)(?<!Original Traceback)(?<!Group Traceback)(?<!Compile Traceback)"
    r"(?<!\\nTraceback) \(most recent call last\)|Exception in thread |Fatal Python error: |LAUNCH [A-Z]+ \d"
    r"|terminate called |slurmstepd[\w.-]{0,40}: error: "
    r"|\[(?:rank\d+\]:|[EWF]\d{0,4} [\dA-Z]|\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:\d\d:\d\d)"
    r"|[IWEF]\d{4,8} \d\d:\d\d:\d\d\.\d"
)
_GLUED_WORDS = (
    "Traceback",
    "Exception in",
    "Fatal Python",
    "terminate c",
    "slurmstepd",
    "[rank",
    "[E ",
    "[W ",
    "it/s",
    "s/it",
)
_CLOCK = re.compile(r":\d\d:\d\d")
_BAR_END = re.compile(r", +[\d.?]{1,12} ?(?:it/s|s/it)(?:, [^\]\r]{0,200})?\] *(?=[^ \r])")
_SEGMENTS_KEPT = 200


def trusted_tags(line_counts: Mapping[Tag, int]) -> dict[Tag, Tag]:
    """`3: text` is a label only if much of the file has one, and the labels recur as no counter does."""
    labels: Counter[str] = Counter()
    lines: Counter[str] = Counter()
    for tag, count in line_counts.items():
        if tag.ambiguous:
            sort = "host" if tag.rank is None else "rank"
            labels[sort] += 1
            lines[sort] += count
    enough = 0.3 * sum(count for tag, count in line_counts.items() if tag.ambiguous or tag == Tag())
    real = {sort for sort in labels if lines[sort] >= max(enough, 1.5 * labels[sort])}
    return {
        tag: tag if not tag.ambiguous or ("host" if tag.rank is None else "rank") in real else Tag()
        for tag in line_counts
    }


def untangle(excerpt: Excerpt, formats: FormatSet) -> list[Line]:
    """Pieces of one physical line share its number. No message holds a line break."""
    trusted = trusted_tags(excerpt.line_counts)
    lines = []
    for line in _join_partials(_split_at_mpi_tags(excerpt, formats), formats):
        tag = trusted.get(line.prefix.tag, line.prefix.tag)
        if tag != line.prefix.tag:
            line = line._replace(prefix=line.prefix._replace(tag=tag))
        lines += _split_glued(line, formats)
    return lines


def _split_at_mpi_tags(excerpt: Excerpt, formats: FormatSet) -> Iterator[Line]:
    """Open MPI tags each chunk that it reads, so another rank's text can begin in mid-line."""
    for line in excerpt.lines:
        starts = [found.start() for found in _MPI_TAG.finditer(line.body)] if "]<std" in line.body else []
        if not starts:
            yield line
            continue
        cut = len(line.body) - starts[0]
        unfinished = line.prefix._replace(partial=line.prefix.tag.channel is not None)
        yield line._replace(prefix=unfinished, body=line.body[:-cut], message=line.message[:-cut])
        for start, end in zip(starts, [*starts[1:], None], strict=True):
            piece = parse_line(line.body[start:end].encode(), line.number, formats)
            yield piece._replace(prefix=piece.prefix._replace(partial=end is not None))


def _join_partials(lines: Iterator[Line], formats: FormatSet) -> list[Line]:
    joined: list[Line] = []
    waiting: dict[Tag, int] = {}
    for line in lines:
        place = waiting.pop(line.prefix.tag, None) if waiting else None
        if place is None or line.skipped_before or line.prefix.format or len(joined[place].body) > 65_536:
            place = len(joined)
            joined.append(line)
        else:
            joined[place] = _reparse(joined[place], joined[place].body + line.body, formats)
        if line.prefix.partial:
            waiting[line.prefix.tag] = place
    return joined


def _reparse(line: Line, text: str, formats: FormatSet) -> Line:
    """`text` as a line of its own, inside the wrappers of `line`."""
    piece = parse_line(text.encode(errors="replace"), line.number, formats)
    outer, inner = line.prefix, piece.prefix
    if inner.tag.ambiguous:
        inner, piece = Prefix(), piece._replace(body=text, message=text)
    tag = outer.tag if inner.tag.rank is None else outer.tag._replace(rank=inner.tag.rank, ambiguous=False)
    stamp = inner.stamp or (None if outer.format else outer.stamp)
    return piece._replace(prefix=inner._replace(tag=tag, stamp=stamp), skipped_before=line.skipped_before)


def _split_glued(line: Line, formats: FormatSet) -> list[Line]:
    """A progress bar, or any unfinished line, has the next writer's message glued to its end."""
    message = line.message
    if "\r" not in message and "\n" not in message and not _starts_within(message):
        return [line]
    segments = [segment for segment in re.split(r"[\r\n]", message) if segment.strip()]
    if len(segments) > _SEGMENTS_KEPT:
        segments = [each for each in segments[:-2] if _starts_within(each) or _GLUED.match(each)] + segments[
            -2:
        ]
    parts = []
    for segment in segments:
        starts = [0, *_starts_within(segment)[:_SEGMENTS_KEPT]]
        parts += [segment[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
    if not parts:
        return [line._replace(message="")]
    first = line._replace(message=parts[0]) if line.prefix.format else _reparse(line, parts[0], formats)
    rest = line._replace(skipped_before=0)
    return [first, *(_reparse(rest, part, formats) for part in parts[1:])]


def _starts_within(text: str) -> list[int]:
    if not _CLOCK.search(text) and not any(word in text for word in _GLUED_WORDS):
        return []
    header = HEADER.match(text)
    indent = header.end() - 1 if header else len(text) - len(text.lstrip(" |+"))
    starts = {found.start() for found in _GLUED.finditer(text, indent + 1)}
    if "it/s" in text or "s/it" in text:
        starts.update(found.end() for found in _BAR_END.finditer(text))
    # A wrapper and the prefix behind it are one beginning.
    return sorted(
        start for start in starts if not text.endswith("]:", 0, start) and not text.endswith("]: ", 0, start)
    )
