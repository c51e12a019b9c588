"""Decides where the log stands: on the first failure, until the user goes somewhere else."""

from typing import Any

from ....runs.selection import Query
from ....runs.snapshot import Snapshot
from .workspace import Workspace


class Navigator:
    def __init__(self, workspace: Workspace, place: dict[str, Any]) -> None:
        """`place` holds where the user left this run last time."""
        self._workspace, self._log, self._place = workspace, workspace.log, place
        self._aim: object = None
        self._awaited_attempt: int | None = None

    def take_over(self) -> None:
        """The user is steering from now on."""
        self._log.moved_by_user = True

    def await_attempt(self, attempt: int) -> None:
        self._awaited_attempt = attempt

    def follow_verdict(self, snapshot: Snapshot) -> None:
        verdict, failure = snapshot.verdict, snapshot.verdict.first_failure
        asked = verdict.attempt == self._awaited_attempt
        if asked:
            self._awaited_attempt = None
        elif self._log.moved_by_user:
            return
        elif not snapshot.preview and self._place.get("headline") == verdict.headline:
            self._return_to_place()
            return
        aim = failure and (snapshot.epoch, failure.rank, failure.file, failure.line)
        if asked or aim != self._aim:
            self._aim = aim
            if not self.show_failure(snapshot):
                self._show_end(snapshot, Query())

    def show_failure(self, snapshot: Snapshot) -> bool:
        failure = snapshot.verdict.first_failure
        if failure is None:
            return False
        has_lines = failure.rank is not None and any(
            owner.rank == failure.rank for owner in snapshot.diagnosis.owners.values()
        )
        query = Query(ranks=frozenset({failure.rank})) if has_lines else Query()
        if (line_id := snapshot.line_id(failure.file, failure.line)) is None:
            self._show_end(snapshot, query)
        else:
            self._workspace.show_query(query)
            self._log.go_to_line(line_id)
        return True

    def place_in(self, snapshot: Snapshot) -> dict[str, Any] | None:
        """It holds only for this verdict: with another, the run opens on its failure again."""
        if not (self._log.moved_by_user or self._log.filter_bar.chips.filters):
            return None
        ranks = [rank for rank in self._log.base_query.ranks or () if rank is not None]
        return {"headline": str(snapshot.verdict.headline), "ranks": ranks, "log": self._log.save_position()}

    def _return_to_place(self) -> None:
        ranks, position = self._place.get("ranks"), self._place.get("log")
        if isinstance(ranks, list) and ranks and all(isinstance(rank, int) for rank in ranks):
            self._workspace.show_query(Query(ranks=frozenset(ranks)))
        if isinstance(position, dict):
            self._log.restore_position(position)
        self.take_over()

    def _show_end(self, snapshot: Snapshot, query: Query) -> None:
        self._workspace.show_query(query)
        verdict = snapshot.verdict
        ends = (
            snapshot.line_id(file, lines.stop - 1) for file, lines in snapshot.diagnosis.attempt_lines.items()
        )
        if verdict.attempt < verdict.attempts and (
            end := next((each for each in ends if each is not None), None)
        ):
            self._log.go_to_line(end)
        else:
            self._log.follow()
