"""A report that can be pasted into a GitHub issue."""

import re
from collections.abc import Iterable, Iterator

from ..base.plain_text import clip, count_of
from ..base.verdict import Evidence
from . import captions
from .fitting import fit
from .model import FullStack, KnownIssue, Passage, Report, ReportedAnnotation
from .wording import describe_place, ranks_by_role

MOST_CHARACTERS = 65_000
"""GitHub takes 65,536, and the user may add a sentence."""
_MARKUP = re.compile(r"[\\`*\[\]<>|~&$#]|(?<![^\W_])_|_(?![^\W_])")
_LIST_MARKER = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)](?= |$))")
_LINKED_BY_GITHUB = re.compile(r"@\w|#\d|://|:[a-z_+-]+:|\bGH-\d|\bwww\.")


def render_markdown(report: Report) -> str:
    return fit(report, lambda trimmed: "\n\n".join(filter(None, _blocks(trimmed))) + "\n", _fits, scale=0.25)


def _fits(page: str) -> bool:
    # As a browser submits it: in UTF-16, with two characters for each line break.
    return len(page.encode("utf-16-le")) // 2 + page.count("\n") <= MOST_CHARACTERS


def _longer_than_any_in(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    text = " ".join(text.split())
    ticks, padding = _longer_than_any_in(text, 1), " " * ("`" in text)
    return f"{ticks}{padding}{text}{padding}{ticks}" if text else ""


def _prose(text: str) -> str:
    """One line. No escape stops GitHub from linking `#3` or notifying `@name`, but a code span does."""
    words = (
        _code(word) if _LINKED_BY_GITHUB.search(word) else _MARKUP.sub(r"\\\g<0>", word)
        for word in text.split()
    )
    return _LIST_MARKER.sub(r"\1\\\2", " ".join(words))


def _fenced(lines: Iterable[str]) -> str:
    text = "\n".join(lines)
    fence = _longer_than_any_in(text, 3)
    return f"{fence}text\n{text}\n{fence}" if text.strip() else ""


def _quoted(markdown: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in markdown.splitlines())


def _users_words(text: str) -> str:
    return _quoted("\n".join(map(_prose, text.splitlines())))


def _folded(title: str, *blocks: str) -> str:
    """The title must be our own words: it is HTML."""
    body = "\n\n".join(filter(None, blocks))
    return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>" if body else ""


def _section(title: str, blocks: Iterable[str], separator: str = "\n\n") -> str:
    body = separator.join(filter(None, blocks))
    return f"### {title}\n\n{body}" if body else ""


def _point(point: Evidence) -> str:
    return f"- {_prose(point.text)} {_code(describe_place(point.file, point.line))}".rstrip()


def _blocks(report: Report) -> Iterator[str]:
    verdict = report.verdict
    yield f"## {_prose(verdict.headline)}"
    if failure := verdict.first_failure:
        yield _fenced([failure.summary])
    facts = captions.facts(report)
    place = _code(describe_place(failure.file, failure.line)) if failure else ""
    yield " · ".join(
        filter(None, [f"**{verdict.outcome}**", *(_prose(clip(each, 200)) for each in facts), place])
    )
    yield _prose(verdict.explanation)
    yield _section("The user's summary", [_users_words(report.user_summary)])
    yield _section("Evidence", map(_point, verdict.evidence), "\n")
    roles = ranks_by_role(verdict).items()
    yield _section("Ranks", (f"- **{role}**: {owners}" for role, owners in roles), "\n")
    yield _section("Known issues", (block for issue in report.known_issues for block in _issue(issue)))
    yield _section(
        "Annotations", (block for each in report.annotations for block in _annotation(each, report))
    )
    stacks = ["\n\n".join(_stack(stack)) for stack in report.full_stacks]
    yield _section("Stacks", [*stacks[:1], _folded(count_of(len(stacks) - 1, "other stack"), *stacks[1:])])
    passages = [f"{_code(each.file)}{_of_rank(each)}\n\n{_passage(each)}" for each in report.passages]
    yield _section("Logs", [_folded("The log around the evidence", *passages)])
    yield _section(
        "Environment",
        [_settings(report, "version", "device"), _folded("Variables", _settings(report, "variable"))],
    )
    yield _section("Warnings", (f"- {_prose(warning)}" for warning in verdict.warnings), "\n")
    closing = f"{report.generator}; {captions.describe_run(report)}. {captions.describe_masking(report)}"
    yield "---"
    yield _prose(" ".join([closing, *report.omissions]))


def _of_rank(passage: Passage) -> str:
    return "" if passage.rank is None else f", rank {passage.rank}"


def _passage(passage: Passage) -> str:
    width = len(str(passage.lines[-1].line))
    rows = []
    for line in passage.lines:
        rows += ["…"] * line.after_gap
        rows.append(f"{'>' if line.marked else ' '} {line.line:>{width}}  {line.text}".rstrip())
    return _fenced(rows)


def _issue(issue: KnownIssue) -> Iterator[str]:
    yield f"**{_prose(issue.title)}** ({_code(issue.id)}). {_prose(captions.issue_standing(issue))}"
    links = "\n".join(f"- <{url}>" for url in issue.urls if not re.search(r"[\s<>]", url))
    matched = "\n".join(map(_point, issue.matched))
    yield _folded(
        "The note",
        _quoted(re.sub(r"(?m)^## ", "#### ", issue.body)),
        matched and f"Matched:\n\n{matched}",
        links and f"Sources:\n\n{links}",
    )


def _annotation(annotation: ReportedAnnotation, report: Report) -> Iterator[str]:
    title = f"**{captions.annotation_title(annotation, report)}**"
    yield " ".join(filter(None, (title, _code(annotation.place), captions.annotation_fate(annotation))))
    yield _users_words(annotation.text)
    yield from map(_passage, annotation.passages) if annotation.passages else [_fenced([annotation.quote])]


def _stack(stack: FullStack) -> Iterator[str]:
    place = _code(describe_place(stack.file, stack.line))
    yield f"{captions.stack_title(stack)} ({stack.role}), innermost first; {place}"
    rows = []
    for segment in stack.segments:
        if segment.folded_as:
            rows.append(f"  … {captions.fold_title(segment)}")
        else:
            rows += segment.frames
            if missing := segment.frames_total - len(segment.frames):
                rows.append(f"  … {count_of(missing, 'more frame')}")
    yield _fenced(rows)


def _settings(report: Report, *sections: str) -> str:
    rows = captions.setting_rows(report, *sections)
    return _fenced(
        f"{each.name}: {each.value}" + (f"  ({owners})" if owners else "") for each, owners in rows
    )
