"""Which rank of a distributed training job failed first, and why.

The names in `__all__` are the public interface; every submodule is private.
"""

import os

from .base.errors import InputError
from .base.verdict import Evidence, Failure, NoteSummary, RankState, StackSummary, Verdict

__all__ = [
    "Evidence",
    "Failure",
    "InputError",
    "NoteSummary",
    "RankState",
    "StackSummary",
    "Verdict",
    "diagnose",
]


def diagnose(*paths: str | os.PathLike[str]) -> Verdict:
    """Judge the last attempt in these logs. Raises InputError if none of them can be opened."""
    from .config.options import Options
    from .runs.loading import open_snapshot

    with open_snapshot([os.fspath(path) for path in paths], Options(), verdict_only=True) as snapshot:
        return snapshot.verdict
