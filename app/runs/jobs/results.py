"""The verdicts on many jobs. These types and their JSON are public: add fields, never change them."""

from dataclasses import asdict, dataclass
from typing import Any

from ...base.verdict import SCHEMA, Verdict


@dataclass(frozen=True, kw_only=True)
class JobVerdict:
    name: str
    paths: tuple[str, ...]
    verdict: Verdict | None = None
    """None if its logs could not be read."""
    error: str | None = None
    """Why they could not."""
    doubt: str | None = None
    """Says with what it may be one job, if the logs cannot tell."""

    @property
    def is_ok(self) -> bool:
        return self.verdict is not None and self.verdict.outcome == "ok"

    def to_json(self) -> dict[str, Any]:
        verdict = self.verdict.to_json() if self.verdict else {"outcome": None, "headline": self.error}
        return {"name": self.name, "paths": self.paths, **verdict, "error": self.error, "doubt": self.doubt}


@dataclass(frozen=True, kw_only=True)
class CauseGroup:
    text: str
    """With `#` for the numbers and `<path>` for the paths in which its jobs differ."""
    jobs: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class HostRecord:
    host: str
    jobs: tuple[str, ...]
    """Those that are known to have used it."""
    blamed_in: tuple[str, ...]
    """Those whose first failure was on it."""
    suspect: bool = False
    """The failures point at the machine itself."""


@dataclass(frozen=True, kw_only=True)
class EachVerdict:
    jobs: tuple[JobVerdict, ...] = ()
    causes: tuple[CauseGroup, ...] = ()
    """Of the jobs that are not ok, the largest group first."""
    hosts: tuple[HostRecord, ...] = ()
    """The suspect ones first."""
    warnings: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "jobs": [job.to_json() for job in self.jobs],
            "causes": [asdict(cause) for cause in self.causes],
            "hosts": [asdict(host) for host in self.hosts],
            "warnings": self.warnings,
        }
