"""The verdict and the report as they leave a view: with secrets masked. Call these on a worker."""

from pathlib import Path

from ..annotations.model import Annotations
from ..runs.snapshot import Snapshot


def verdict_text(snapshot: Snapshot) -> str:
    from ..redaction.redactor import redact_verdict
    from ..report.text import render_text

    return render_text(redact_verdict(snapshot.verdict, snapshot.excerpts))


def report_markdown(snapshot: Snapshot, annotations: Annotations) -> str:
    from ..report.gathering import draft_report
    from ..report.markdown import render_markdown

    return render_markdown(draft_report(snapshot, annotations).masked()[0])


def save_report(snapshot: Snapshot, annotations: Annotations, path: Path) -> None:
    """Write a report in the format that the file's name gives. Raises InputError."""
    from ..report.export import write_report
    from ..report.gathering import draft_report

    write_report(draft_report(snapshot, annotations).masked()[0], path, snapshot.listing)
