"""Sentences that the HTML and the Markdown report share, in the language in use."""

from collections import Counter

from ..base.language import tr
from ..base.phrases import Phrase
from ..notes.environment import EnvironmentFact
from .answer import describe_owners, listed, verdict_facts
from .model import FrameRun, FullStack, KnownIssue, Report, ReportedAnnotation


def describe_run(report: Report) -> str:
    ranks = report.verdict.world_size or len({state.rank for state in report.verdict.ranks} - {None})
    logs, lines = len(report.files), sum(each.lines for each in report.files)
    sizes = (
        (ranks, tr("1 rank"), tr("{count} ranks", count=f"{ranks:,}")),
        (logs, tr("1 log"), tr("{count} logs", count=f"{logs:,}")),
        (lines, tr("1 line"), tr("{count} lines", count=f"{lines:,}")),
    )
    return listed(one if number == 1 else many for number, one, many in sizes if number)


def facts(report: Report) -> list[str]:
    """List what stands under the headline. Our confidence says nothing of a cause that the user chose."""
    return [tr("the user's verdict")] if report.overruled else verdict_facts(report.verdict)


def issue_standing(issue: KnownIssue, report: Report) -> str:
    leads = issue.explains_verdict or (issue.role == "cause" and issue.id == report.known_issues[0].id)
    if leads:
        return tr("{standing}.", standing=issue.standing)
    return tr("Also in these logs. {standing}.", standing=issue.standing)


def describe_masking(report: Report) -> str:
    if report.secrets_masked and report.identities_masked:
        return tr("Secrets, user names, hosts and addresses are masked.")
    if report.identities_masked:
        return tr("User names, hosts and addresses are masked, but secrets are not.")
    return (
        tr("Secrets are masked.")
        if report.secrets_masked
        else tr("Nothing is masked: this may hold secrets.")
    )


def stack_title(stack: FullStack) -> str:
    kind = tr("Python stack") if stack.language == "python" else tr("Native stack")
    owners = describe_owners(stack.ranks, stack.pids)
    return tr("{stack} of {owners}", stack=kind, owners=owners) if owners else kind


def fold_title(segment: FrameRun) -> str:
    kind = Phrase(segment.folded_as or "")  # The catalogue has the names of folds.
    if segment.frames_total == 1:
        return tr("1 frame: {kind}", kind=kind)
    return tr("{count} frames: {kind}", count=segment.frames_total, kind=kind)


def more_frames(segment: FrameRun) -> str:
    missing = segment.frames_total - len(segment.frames)
    return tr("… and {count} more", count=missing) if missing else ""


def annotation_title(annotation: ReportedAnnotation, report: Report) -> str:
    title = {
        "bookmark": tr("Bookmark"),
        "comment": tr("Comment"),
        "summary": tr("Summary"),
        "cause": tr("The real cause"),
    }[annotation.kind]
    is_of_an_attempt = report.verdict.attempts > 1 and (annotation.file is None or annotation.kind == "cause")
    if annotation.gone or not is_of_an_attempt:
        return title
    return tr("{title} (attempt {attempt})", title=title, attempt=annotation.attempt)


def annotation_fate(annotation: ReportedAnnotation) -> str:
    if not annotation.gone:
        return ""
    if annotation.file:
        return tr("Its line is no longer in the logs.")
    return tr("Written on earlier logs in this place.")


def setting_rows(report: Report, *sections: str) -> list[tuple[EnvironmentFact, str]]:
    """Pair each setting with the ranks that have its value, where ranks disagree."""
    settings = [each for each in report.environment if each.section in sections]
    values = Counter((each.section, each.name) for each in settings)
    return [
        (each, describe_owners(each.ranks if values[each.section, each.name] > 1 else ()))
        for each in settings
    ]
