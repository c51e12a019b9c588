"""Which rank of a distributed training job failed first, and why.

The names in `__all__` are the public interface; every submodule is private.
"""

import os
from typing import Any

from .base.errors import InputError
from .base.progress import Advice, Checkpoint, Concern, Progress
from .base.verdict import (
    AttemptSummary,
    Evidence,
    Failure,
    LastCollective,
    NoteSummary,
    RankState,
    SourceFrame,
    StackSummary,
    Verdict,
)
from .runs.jobs.results import CauseGroup, EachVerdict, HostRecord, JobVerdict

__all__ = [
    "Advice",
    "AttemptSummary",
    "CauseGroup",
    "Checkpoint",
    "Concern",
    "EachVerdict",
    "Evidence",
    "Failure",
    "HostRecord",
    "InputError",
    "JobVerdict",
    "LastCollective",
    "NoteSummary",
    "Progress",
    "RankState",
    "SourceFrame",
    "StackSummary",
    "Verdict",
    "diagnose",
    "diagnose_each",
]


def diagnose(*paths: str | os.PathLike[str]) -> Verdict:
    """Judge the last attempt of the newest job in these logs. Raises InputError if none can be opened."""
    from .config.options import Options
    from .runs.loading import open_snapshot

    with open_snapshot([os.fspath(path) for path in paths], Options(), verdict_only=True) as snapshot:
        return snapshot.verdict


def diagnose_each(*paths: str | os.PathLike[str]) -> EachVerdict:
    """Judge every job in these logs, and group the failures. Raises InputError if there is no job."""
    from .config.options import Options
    from .insights.jobs.overview import judge_together, read_each
    from .runs.jobs.reader import JobDigest

    typed = [os.fspath(path) for path in paths]
    return judge_together(read_each(typed, Options(), lambda snapshot: JobDigest(snapshot.verdict)))


def _as_html(verdict: Verdict) -> str:
    from .report.notebook import notebook_html

    return notebook_html(verdict)


def _as_text(verdict: Verdict, printer: Any, _cycle: bool) -> None:
    from .report.notebook import notebook_text

    printer.text(notebook_text(verdict))


# Jupyter shows and saves both forms. They are attached here, since `base` may not import `report`.
setattr(Verdict, "_repr_html_", _as_html)  # noqa: B010
setattr(Verdict, "_repr_pretty_", _as_text)  # noqa: B010
