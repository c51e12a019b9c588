"""Which rank of a distributed training job failed first, and why.

The names in `__all__` are the public interface; every submodule is private.
"""

import os

from .errors import InputError
from .verdict import Evidence, Failure, NoteSummary, RankState, StackSummary, Verdict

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
    from .loading import open_snapshot
    from .options import Options

    with open_snapshot([os.fspath(path) for path in paths], Options(), verdict_only=True) as snapshot:
        return snapshot.verdict
