"""What is different about the selected rank."""

from ....base.language import say, tr
from ....insights.messages.counting import MessageCounter
from ....insights.messages.differences import Differences, differences_in, suspect
from ....insights.scanning import GLIMPSE, is_large
from ....runs.snapshot import Snapshot
from ..background import Task
from ..text import plain_label
from .insight import InsightPanel, Job
from .outline import Outline, OutlineRow, message_row, name_ranks, sample_row, section


class DifferencesPanel(InsightPanel):
    def __init__(self) -> None:
        super().__init__(tr("Differences"))
        self._rank: int | None = None
        self._counter = MessageCounter()
        self._has_counted = False
        self.title = plain_label(wrap=True, style="muted")
        self.header.addWidget(self.title, 1)
        self.outline = Outline(tr("Messages that set this rank apart"))
        self.outline.line_requested.connect(self.line_requested)
        self.add_to_body(self.outline)

    def select_rank(self, rank: int | None) -> None:
        """Show the differences of this rank, or for None of the one that failed first."""
        if rank != self._rank:
            self._rank = rank
            self.refresh()

    def _job(self, snapshot: Snapshot) -> Job | None:
        rank, counter = suspect(snapshot) if self._rank is None else self._rank, self._counter
        if rank is None:
            self.title.clear()
            self.say_instead(tr("Select a rank to see the messages that only it printed, or only it lacks."))
            return None
        if self.notice.isVisible() and not self._has_counted:
            self.say_instead(tr("Reading the logs…"))
        glimpse_first, show = not self._has_counted and is_large(snapshot), self._draw

        def job(task: Task) -> Differences:
            if glimpse_first:
                first = differences_in(snapshot, MessageCounter(GLIMPSE).update(snapshot, task.cancel), rank)
                task.post(lambda: show(first))
            return differences_in(snapshot, counter.update(snapshot, task.cancel, task.report), rank)

        return job

    def _show(self, result: Differences) -> None:
        self._has_counted = True
        self._draw(result)

    def _draw(self, result: Differences) -> None:
        self.say_instead(say(result.reason or ""))
        title = tr("Rank {rank} against {others}", rank=result.rank, others=name_ranks(result.compared_with))
        self.title.setText("" if result.reason else title)
        rows = [
            section(
                tr("Only it printed"), [message_row(each._replace(ranks=())) for each in result.only_here]
            ),
            section(tr("Only it lacks"), [message_row(each) for each in result.missing]),
        ]
        if result.usual:
            usual = [message_row(each._replace(ranks=())) for each in result.usual]
            rows.append(section(tr("Usual for the rank that logs"), usual, is_open=False))
        if result.left_out:
            rows.append(OutlineRow(tr("{count} more are not listed.", count=result.left_out), look="muted"))
        if result.sampled:
            rows.insert(0, sample_row())
        self.outline.show_rows(rows)
