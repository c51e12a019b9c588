"""Decide where the log stands: on the first failure, until the user goes somewhere else."""

from collections.abc import Mapping
from typing import Any

from ..base.verdict import Verdict
from ..runs.selection import Query
from ..runs.snapshot import Snapshot
from .browser import Browser
from .filters import filters_from_json, filters_to_json


class Navigator:
    def __init__(self, browser: Browser, place: Mapping[str, Any]) -> None:
        """`place` is what `place_in` gave when the user last left this run."""
        self._browser, self._place = browser, place
        self._aim: object = None
        self._awaited_attempt: int | None = None

    def take_over(self) -> None:
        self._browser.take_over()

    def await_attempt(self, attempt: int) -> None:
        """Go to this attempt's failure as soon as it has been judged."""
        self._awaited_attempt = attempt

    def follow_verdict(self, snapshot: Snapshot) -> None:
        verdict, failure = snapshot.verdict, snapshot.verdict.first_failure
        asked = verdict.attempt == self._awaited_attempt
        if asked:
            self._awaited_attempt = None
        elif self._browser.moved_by_user:
            return
        elif not snapshot.preview and _is_about(self._place, verdict):
            self._return_to_place(snapshot)
            return
        aim = failure and (snapshot.epoch, failure.rank, failure.file, failure.line)
        if asked or aim != self._aim:
            self._aim = aim
            if not self.show_failure(snapshot):
                self._show_end(snapshot, Query())

    def show_failure(self, snapshot: Snapshot) -> bool:
        """Go to the first failure, among its rank's lines. Returns whether there is one."""
        failure = snapshot.verdict.first_failure
        if failure is None:
            return False
        has_lines = failure.rank is not None and any(
            owner.rank == failure.rank for owner in snapshot.diagnosis.owners.values()
        )
        scope = Query(ranks=frozenset({failure.rank})) if has_lines else Query()
        if (line_id := snapshot.line_id(failure.file, failure.line)) is None:
            self._show_end(snapshot, scope)
        else:
            self._browser.turn_to(scope)
            self._browser.go_to_line(line_id)
        return True

    def place_in(self, snapshot: Snapshot) -> dict[str, Any] | None:
        """Where the user is, as JSON. With another verdict, the run opens on its failure again."""
        browser, viewport = self._browser, self._browser.viewport
        if not (browser.moved_by_user or browser.filters):
            return None
        position: dict[str, Any] = {"filters": filters_to_json(browser.filters)}
        page, anchor = viewport.page, viewport.anchor()
        if page and anchor and not viewport.following and not page.sheet.snapshot.preview:
            position["file"], position["line"] = page.sheet.snapshot.locate(anchor[0].place.line_id)
        return {
            "verdict": _gist(snapshot.verdict),
            "ranks": [rank for rank in browser.scope.ranks or () if rank is not None],
            "side_by_side": list(browser.panes.ranks),
            "log": position,
        }

    def _return_to_place(self, snapshot: Snapshot) -> None:
        browser, position = self._browser, self._place.get("log")
        if ranks := _ranks_in(self._place.get("ranks")):
            browser.turn_to(Query(ranks=frozenset(ranks)))
        if len(ranks := _ranks_in(self._place.get("side_by_side"))) > 1:
            browser.panes.show_ranks(ranks)
        if isinstance(position, dict):
            browser.set_filters(filters_from_json(position.get("filters")))
            file, line = position.get("file"), position.get("line")
            is_line = isinstance(file, str) and isinstance(line, int)
            if is_line and (line_id := snapshot.line_id(file, line)) is not None:
                browser.go_to_line(line_id, reveal=False)
        browser.take_over()

    def _show_end(self, snapshot: Snapshot, scope: Query) -> None:
        """Go to the last line of the attempt that was judged."""
        self._browser.turn_to(scope)
        if snapshot.verdict.attempt < snapshot.verdict.attempts:
            for file, lines in snapshot.diagnosis.attempt_lines.items():
                if (line_id := snapshot.line_id(file, lines.stop - 1)) is not None:
                    self._browser.go_to_line(line_id)
                    return
        self._browser.follow()


def _gist(verdict: Verdict) -> list[object]:
    """What tells one verdict on a run from another, however it is worded."""
    failure = verdict.first_failure
    return [
        verdict.outcome,
        verdict.attempt,
        *((failure.rank, failure.file, failure.line) if failure else ()),
    ]


def _is_about(place: Mapping[str, Any], verdict: Verdict) -> bool:
    if isinstance(headline := place.get("headline"), str):
        # The first release stored a headline, which says before its colon who failed.
        return headline.partition(":")[0] == verdict.headline.partition(":")[0]
    return place.get("verdict") == _gist(verdict)


def _ranks_in(stored: object) -> list[int]:
    return stored if isinstance(stored, list) and all(isinstance(rank, int) for rank in stored) else []
