"""Collect what a report says about a snapshot, and mask it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from importlib.metadata import version

import numpy as np

from ..annotations.model import Annotation, Annotations
from ..base.phrases import Bilingual, Phrase
from ..base.plain_text import printable
from ..base.progress import Concern
from ..base.verdict import Evidence, Verdict
from ..diagnosis.model import StackGroup
from ..notes.environment import find_environment
from ..notes.model import NoteMatch
from ..parsers.lines.excerpt import Excerpt
from ..parsers.lines.line import parse_line
from ..redaction.redactor import Masking, Redactor
from ..redaction.texts import map_texts, rewriting
from ..runs.naming import short_name
from ..runs.snapshot import Snapshot
from .charts import chart_loss, chart_timeline
from .model import FileEntry, FrameRun, FullStack, KnownIssue, Report, ReportedAnnotation, ReportedIncident
from .passages import Quoter, Spot

_OPENING_LINES, _OPENING_LINE_BYTES, _MOST_OPENINGS = 500, 64 * 1024, 16


@dataclass(frozen=True)
class UnmaskedReport:
    """A report that has not been masked yet. It needs no more reading, so masking it anew is quick."""

    _report: Report
    _excerpts: tuple[Excerpt, ...]
    _openings: tuple[str, ...]
    """The first lines of the quoted logs, where a job prints its environment and arguments."""
    _authors: frozenset[str]

    def masked(
        self, *, secrets: bool = True, identities: bool = False
    ) -> tuple[Report, Mapping[Masking, int]]:
        """The report, and how often each thing was masked in it."""
        report = map_texts(self._report, rewriting(printable))
        redactor = Redactor(secrets=secrets, identities=identities)
        redactor.learn_excerpts(self._excerpts)
        redactor.learn(self._openings)
        redactor.learn_users(self._authors)
        redactor.learn_hosts([report.verdict.advice.host])
        redactor.learn_hosts(state.host for state in report.verdict.ranks)
        redactor.learn_hosts([report.verdict.first_failure.host] if report.verdict.first_failure else [])
        redactor.learn_hosts(root.partition(":/")[0] for root in report.opened if ":/" in root)
        # A setting's value is told to be a secret by its name.
        pairs = tuple(f"{each.name.replace(':', '.')}: {each.value}" for each in report.environment)
        masked, pairs = redactor.redact_all((replace(report, environment=()), pairs))
        environment = tuple(
            replace(setting, name=pair.partition(": ")[0], value=pair.partition(": ")[2])
            for setting, pair in zip(report.environment, pairs, strict=True)
        )
        masked = replace(
            masked, environment=environment, secrets_masked=secrets, identities_masked=identities
        )
        return masked, redactor.masked


def draft_report(snapshot: Snapshot, annotations: Annotations, name: str = "") -> UnmaskedReport:
    """Collect a report. It reads the logs, so never on the window's thread."""
    verdict = annotations.overrule(snapshot.verdict)
    suspect = verdict.first_failure.rank if verdict.first_failure else None
    quoter = Quoter(snapshot)
    report = Report(
        verdict=verdict,
        overruled=snapshot.verdict if annotations.cause else None,
        user_summary=annotations.summary.text if annotations.summary else "",
        summary_byline=annotations.summary.byline if annotations.summary else "",
        name=name or short_name(snapshot.listing.roots or ["-"]),
        opened=snapshot.listing.roots,
        generator=f"paddlelogview {version('paddlelogview')}",
        generated=datetime.now().astimezone().isoformat(timespec="seconds"),
        files=tuple(FileEntry(name=log.name, lines=len(log)) for log in snapshot.logs)
        or tuple(
            FileEntry(name=each.file, lines=sum(each.line_counts.values())) for each in snapshot.excerpts
        ),
        passages=quoter.quote(_verdict_spots(snapshot, verdict)),
        full_stacks=tuple(map(_full_stack, snapshot.diagnosis.stack_groups)),
        known_issues=tuple(map(_known_issue, snapshot.notes)),
        annotations=tuple(
            _annotation(each, quoter) for each in annotations.items if each != annotations.summary
        ),
        incidents=tuple(_incidents(snapshot)),
        environment=find_environment(snapshot.excerpts, snapshot.diagnosis),
        timeline=chart_timeline(snapshot, suspect) if snapshot.logs else None,
        loss=chart_loss(snapshot, suspect) if snapshot.logs else None,
        omissions=tuple(_omissions(snapshot)),
    )
    authors = frozenset(each.author for each in annotations.items)
    return UnmaskedReport(report, snapshot.excerpts, tuple(_openings(snapshot, report)), authors)


def _verdict_spots(snapshot: Snapshot, verdict: Verdict) -> Iterator[Spot]:
    failure, incident = verdict.first_failure, snapshot.diagnosis.first_incident
    if failure and failure.file and failure.line:
        yield Spot(failure.file, failure.line, failure.line, [failure.line], before=8, after=5)
    if incident and incident.lines:
        yield Spot(incident.file, incident.lines[0], incident.lines[-1], [incident.line], before=5, after=2)
    points: tuple[Evidence | Concern, ...] = (*verdict.evidence, *verdict.concerns)
    for each in points:
        if each.file and each.line:
            yield Spot(each.file, each.line, each.line, [each.line], before=3, after=2)


def _annotation(annotation: Annotation, quoter: Quoter) -> ReportedAnnotation:
    ends = [(annotation.file, annotation.line), (annotation.last_file, annotation.last_line)]
    found = 0 if annotation.gone else 1 if annotation.last_line_id is None else 2
    spans = [(file, line, line) for file, line in ends[:found] if file and line]
    if len(spans) == 2 and spans[0][0] == spans[1][0]:
        spans = [(*spans[0][:2], spans[1][1])]
    return ReportedAnnotation(
        kind=annotation.kind,
        text=annotation.text,
        place=annotation.place,
        rank=annotation.rank,
        file=annotation.file,
        line=annotation.line,
        quote=annotation.quote,
        gone=annotation.gone,
        attempt=annotation.attempt,
        written=annotation.written,
        author=annotation.author,
        byline=annotation.byline,
        passages=quoter.quote(
            Spot(file, first, last, range(first, last + 1), before=1, after=1) for file, first, last in spans
        ),
    )


def _full_stack(group: StackGroup) -> FullStack:
    first, identities = group.incidents[0], [incident.identity for incident in group.incidents]
    return FullStack(
        ranks=tuple(sorted({each.rank for each in identities if each.rank is not None})),
        pids=tuple(sorted({each.pid for each in identities if each.pid is not None})),
        role=first.role,
        language=group.stack.language,
        summary=first.summary,
        file=first.file,
        line=first.line,
        segments=tuple(
            FrameRun(
                folded_as=segment.folded_as,
                frames=tuple(f"{frame.symbol}  {frame.location}".strip() for frame in segment.frames),
                frames_total=len(segment.frames),
            )
            for segment in group.stack.segments
        ),
    )


def _known_issue(match: NoteMatch) -> KnownIssue:
    note = match.note
    return KnownIssue(
        id=note.id,
        role=note.role,
        title=match.summary.title,
        standing=note.standing,
        explains_verdict=match.explains_verdict,
        body=Bilingual(note.body(), note.body("zh")),
        matched=tuple(Evidence(text=each.text, file=each.file, line=each.line) for each in match.reasons),
        urls=note.sources,
    )


def _incidents(snapshot: Snapshot) -> Iterator[ReportedIncident]:
    for incident in snapshot.diagnosis.incidents:
        if not incident.is_echo:
            yield ReportedIncident(
                rank=incident.identity.rank,
                pid=incident.identity.pid,
                attempt=incident.attempt,
                role=incident.role,
                kind=incident.kind,
                summary=incident.summary,
                file=incident.file,
                line=incident.line,
            )


def _omissions(snapshot: Snapshot) -> Iterator[str]:
    if snapshot.preview or snapshot.progress < 1:
        yield Phrase("The logs were still being read, so the verdict and the line numbers may change.")
    elif snapshot.live:
        yield Phrase("The logs were still growing.")
    if snapshot.excerpts and not snapshot.logs:
        yield Phrase(
            "The logs were scanned on a cluster, which returns only excerpts: there is no timeline or "
            "loss plot, and annotations appear only if this machine can read their logs."
        )


def _openings(snapshot: Snapshot, report: Report) -> Iterator[str]:
    passages = (
        *report.passages,
        *(each for annotation in report.annotations for each in annotation.passages),
    )
    for file in list(dict.fromkeys(passage.file for passage in passages))[:_MOST_OPENINGS]:
        if file in snapshot.log_numbers:
            log = snapshot.logs[snapshot.log_numbers[file]]
            lines = log.read_lines(np.arange(min(len(log), _OPENING_LINES)), _OPENING_LINE_BYTES)
            yield from (parse_line(raw, 0, log.formats).message for raw in lines if raw)
