"""Whose lines to show, and where a typed address leads."""

import re
from pathlib import PurePosixPath

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..index.line_ids import make_id, split_id
from ..runs.selection import Query
from ..runs.snapshot import Snapshot

ADDRESS_EXAMPLES = "212,  workerlog.3:212,  04:02:33,  12-25 04:02"


def scope_for(snapshot: Snapshot, scope: Query, line_id: int) -> Query:
    """`scope` if it has the line; otherwise the line's rank, or whatever else it belongs to."""
    number, index = split_id(line_id)
    log, identity = snapshot.logs[number], snapshot.identify(line_id)
    for incident in snapshot.diagnosis.incidents if scope.tids is None else ():
        is_known = incident.identity.rank is not None or incident.identity.pid is not None
        if is_known and incident.file == log.name and index + 1 in incident.lines:
            identity = incident.identity
    attempt = snapshot.diagnosis.attempt_lines.get(log.name)
    judged_only = scope.judged_attempt_only and (attempt is None or index + 1 in attempt)
    if (
        scope.admits(identity, log.writers[log.writer_numbers[index]].tid)
        and (scope.files is None or log.name in scope.files)
        and judged_only == scope.judged_attempt_only
    ):
        return scope
    if not scope.asks_who and scope.files is None:
        return Query()
    if identity.rank is not None:
        return Query(ranks=frozenset([identity.rank]), judged_attempt_only=judged_only)
    if identity.label is not None:
        return Query(labels=frozenset([identity.label]), judged_attempt_only=judged_only)
    return Query(files=frozenset([log.name]), judged_attempt_only=judged_only)


def parse_line_address(text: str, snapshot: Snapshot, current_log: int) -> int | None:
    """The id for `212` or `workerlog.3:212`; None for text of another form. Raises InputError."""
    found = re.fullmatch(
        r"(?:(?P<file>.*[^\d\s:.,/T-].*|\d+\.\D.*):)?(?P<line>\d[\d,]{0,18})", text.strip(), re.ASCII
    )
    if found is None:
        return None
    if snapshot.preview:
        raise InputError(Phrase("Line numbers are not known until the logs have been read"))
    number = current_log
    if name := found["file"]:
        alike = [n for each, n in snapshot.log_numbers.items() if PurePosixPath(each).name == name]
        if name not in snapshot.log_numbers and len(alike) != 1:
            raise InputError(Phrase("No single log is called {name}", name=name))
        number = snapshot.log_numbers[name] if name in snapshot.log_numbers else alike[0]
    log, line = snapshot.logs[number], int(found["line"].replace(",", ""))
    if not 1 <= line <= len(log):
        raise InputError(Phrase("{file} has {count} lines", file=log.name, count=f"{len(log):,}"))
    return make_id(number, line - 1)
