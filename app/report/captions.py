"""Sentences that the HTML and the Markdown report share."""

from collections import Counter

from ..base.plain_text import count_of
from ..notes.environment import EnvironmentFact
from .model import FrameRun, FullStack, KnownIssue, Report, ReportedAnnotation
from .wording import describe_owners, verdict_facts

_KINDS = {"bookmark": "Bookmark", "comment": "Comment", "summary": "Summary", "cause": "The real cause"}


def describe_run(report: Report) -> str:
    ranks = {state.rank for state in report.verdict.ranks} - {None}
    sizes = {"rank": len(ranks), "log": len(report.files), "line": sum(each.lines for each in report.files)}
    return ", ".join(count_of(number, noun) for noun, number in sizes.items() if number)


def facts(report: Report) -> list[str]:
    """Our confidence says nothing of a cause that the user has chosen."""
    return ["the user's verdict"] if report.overruled else verdict_facts(report.verdict)


def issue_standing(issue: KnownIssue) -> str:
    return f"{issue.standing}." if issue.explains_verdict else f"Also in these logs. {issue.standing}."


def describe_masking(report: Report) -> str:
    if report.secrets_masked and report.identities_masked:
        return "Secrets, user names, hosts and addresses are masked."
    if report.identities_masked:
        return "User names, hosts and addresses are masked, but secrets are not."
    return "Secrets are masked." if report.secrets_masked else "Nothing is masked: this may hold secrets."


def stack_title(stack: FullStack) -> str:
    language = "Python" if stack.language == "python" else "Native"
    owners = describe_owners(stack.ranks, stack.pids)
    return f"{language} stack of {owners}" if owners else f"{language} stack"


def fold_title(segment: FrameRun) -> str:
    return f"{count_of(segment.frames_total, 'frame')}: {segment.folded_as}"


def annotation_title(annotation: ReportedAnnotation, report: Report) -> str:
    title = _KINDS[annotation.kind]
    is_of_an_attempt = report.verdict.attempts > 1 and (annotation.file is None or annotation.kind == "cause")
    return title if annotation.gone or not is_of_an_attempt else f"{title} (attempt {annotation.attempt})"


def annotation_fate(annotation: ReportedAnnotation) -> str:
    if not annotation.gone:
        return ""
    return (
        "Its line is gone: it is no longer in the logs."
        if annotation.file
        else "Written on earlier logs in this place."
    )


def setting_rows(report: Report, *sections: str) -> list[tuple[EnvironmentFact, str]]:
    """Each with the ranks that have its value, where ranks disagree."""
    settings = [each for each in report.environment if each.section in sections]
    values = Counter((each.section, each.name) for each in settings)
    return [
        (each, describe_owners(each.ranks if values[each.section, each.name] > 1 else ()))
        for each in settings
    ]
