"""A report that can be pasted into a GitHub issue."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..base.language import say, tr
from ..base.plain_text import clip
from ..base.progress import Concern
from ..base.verdict import Evidence, Verdict
from . import answer, captions
from .answer import describe_place
from .fitting import fit
from .markdown_text import code, fenced, folded, prose, quoted, section, table_row
from .model import FullStack, KnownIssue, Passage, Report, ReportedAnnotation
from .tables import verdict_tables

MOST_CHARACTERS = 65_000
"""GitHub takes 65,536, and the user may add a sentence."""
_MOST_ROWS = 24


def render_markdown(report: Report) -> str:
    return fit(report, lambda trimmed: join_blocks(_blocks(trimmed)), _fits, scale=0.25)


def join_blocks(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def _fits(page: str) -> bool:
    # As a browser submits it: in UTF-16, with two characters for each line break.
    return len(page.encode("utf-16-le")) // 2 + page.count("\n") <= MOST_CHARACTERS


def answer_blocks(verdict: Verdict, facts: Sequence[str]) -> Iterator[str]:
    """Say what happened, how far the job got, and what to do."""
    failure = verdict.first_failure
    yield f"## {prose(verdict.headline)}"
    yield fenced([failure.summary]) if failure else ""
    place = code(describe_place(failure.file, failure.line)) if failure else ""
    outcome = f"**{answer.outcome_word(verdict.outcome)}**"
    yield " · ".join(filter(None, [outcome, *(prose(clip(each, 200)) for each in facts), place]))
    if failure and failure.frame:
        yield tr("Your code: {frame}", frame=code(answer.describe_frame(failure.frame)))
    yield " · ".join(map(prose, answer.progress_lines(verdict)))
    yield prose(verdict.explanation)
    yield section(tr("Concerns"), map(_point, verdict.concerns), "\n")
    yield section(tr("What to do"), [prose(verdict.advice.text)])
    if note := answer.lead_note(verdict):
        yield section(tr("What to try: {title}", title=say(note.title)), [quoted(say(note.what_to_try))])


def evidence_blocks(verdict: Verdict) -> Iterator[str]:
    """Say why: the evidence, each rank's part, and the earlier attempts."""
    yield section(tr("Evidence"), map(_point, verdict.evidence), "\n")
    yield section(tr("Looked for and not found"), _items(verdict.missing_evidence), "\n")
    groups = answer.group_by_role(verdict)
    yield section(
        tr("Ranks"), (f"- **{answer.role_word(each.role)}**: {each.owners}" for each in groups), "\n"
    )
    for table in verdict_tables(verdict, _MOST_ROWS):
        rows = [table_row(table.header), "|" + "---|" * len(table.header)]
        rows += [table_row(row.cells) for row in table.rows]
        yield section(table.title, ["\n".join(rows), prose(table.caption)])
    yield section(tr("Warnings"), _items(verdict.warnings), "\n")


def _blocks(report: Report) -> Iterator[str]:
    verdict = report.verdict
    headline, *rest = answer_blocks(verdict, captions.facts(report))
    yield from (headline, f"{code(report.name)} · {captions.describe_run(report)}", *rest)
    if report.user_summary:
        yield section(
            tr("The user's summary"), [_users_words(report.user_summary), prose(report.summary_byline)]
        )
    yield from evidence_blocks(verdict)
    aside = [each for each in report.known_issues if answer.is_beside_the_point(each.role, verdict)]
    issues = [_issue(each, report) for each in report.known_issues if each not in aside]
    harmless = folded(tr("Harmless, also in these logs"), *(_issue(each, report) for each in aside))
    yield section(tr("Known issues"), [*issues, harmless])
    annotations = (block for each in report.annotations for block in _annotation(each, report))
    yield section(tr("Annotations"), annotations)
    stacks = [_stack(stack) for stack in report.full_stacks]
    yield section(tr("Stacks"), [*stacks[:1], folded(tr("Other stacks"), *stacks[1:])])
    passages = [f"{code(each.file)}{_of_rank(each)}\n\n{_passage(each)}" for each in report.passages]
    yield section(tr("Logs"), [folded(tr("The log around the evidence"), *passages)])
    variables = folded(tr("Environment variables"), _settings(report, "variable"))
    yield section(tr("Versions and devices"), [_settings(report, "version", "device"), variables])
    yield "---"
    closing = [f"{report.generator}.", captions.describe_masking(report), *map(say, report.omissions)]
    yield prose(" ".join(closing))


def _users_words(text: str) -> str:
    return quoted("\n".join(map(prose, text.splitlines())))


def _point(point: Evidence | Concern) -> str:
    return f"- {prose(point.text)} {code(describe_place(point.file, point.line))}".rstrip()


def _items(texts: Iterable[str]) -> list[str]:
    return [f"- {prose(text)}" for text in texts]


def _of_rank(passage: Passage) -> str:
    return "" if passage.rank is None else f", rank {passage.rank}"


def _passage(passage: Passage) -> str:
    width = len(str(passage.lines[-1].line))
    rows = []
    for line in passage.lines:
        rows += ["…"] * line.after_gap
        rows.append(f"{'>' if line.marked else ' '} {line.line:>{width}}  {line.text}".rstrip())
    return fenced(rows)


def _issue(issue: KnownIssue, report: Report) -> str:
    links = "\n".join(f"- <{url}>" for url in issue.urls if not re.search(r"[\s<>]", url))
    note = folded(
        tr("The note"),
        quoted(re.sub(r"(?m)^## ", "#### ", say(issue.body))),
        section(tr("What matched"), map(_point, issue.matched), "\n").replace("###", "####", 1),
        section(tr("Sources"), [links]).replace("###", "####", 1),
    )
    standing = prose(captions.issue_standing(issue, report))
    return f"**{prose(issue.title)}** ({code(issue.id)}). {standing}\n\n{note}"


def _annotation(annotation: ReportedAnnotation, report: Report) -> Iterator[str]:
    title = f"**{captions.annotation_title(annotation, report)}**"
    parts = (title, code(annotation.place), prose(annotation.byline), captions.annotation_fate(annotation))
    yield " · ".join(filter(None, parts))
    yield _users_words(annotation.text)
    yield from map(_passage, annotation.passages) if annotation.passages else [fenced([annotation.quote])]


def _stack(stack: FullStack) -> str:
    rows = []
    for segment in stack.segments:
        if segment.folded_as:
            rows.append(f"  … {captions.fold_title(segment)}")
        else:
            rows += filter(None, [*segment.frames, captions.more_frames(segment)])
    title = answer.listed(
        [captions.stack_title(stack), answer.role_word(stack.role), tr("innermost frame first")]
    )
    return f"{title} {code(describe_place(stack.file, stack.line))}\n\n{fenced(rows)}"


def _settings(report: Report, *sections: str) -> str:
    rows = captions.setting_rows(report, *sections)
    return fenced(f"{each.name}: {each.value}" + (f"  ({owners})" if owners else "") for each, owners in rows)
