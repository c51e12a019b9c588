"""The run's stacks, grouped across ranks, with the smallest group first."""

from ....base.language import say, tr
from ....insights.compare.stack_groups import ListedStack, list_stacks, who_is
from ....parsers.stacks.model import Frame
from ....runs.snapshot import Snapshot
from ....viewmodel.folds import fold_name
from .. import theme
from .insight import InsightPanel, Job
from .outline import Look, Outline, OutlineRow

_MOST_GROUPS, _GROUPS_OPEN = 500, 6


def _group_row(snapshot: Snapshot, group: ListedStack, is_open: bool) -> OutlineRow:
    origin = group.printed_by

    def frame_row(frame: Frame) -> OutlineRow:
        line_id = snapshot.line_id(origin.file, frame.lines[0] if frame.lines else origin.line)
        return OutlineRow(frame.symbol or frame.text, frame.location, "log", line_id)

    by_role, rows = group.by_role, []
    for role, (speaker, *_) in by_role.items():
        speaker = origin if origin.role == role else speaker
        summary = say(speaker.summary).strip().partition("\n")[0]
        if summary and speaker.kind != "hang":  # A hang's summary only lists its frames.
            look: Look = "alarm" if role == "cause" else "log"
            whose = say(who_is(speaker)) if len(by_role) > 1 else ""
            rows.append(OutlineRow(summary, whose, look, snapshot.line_id(speaker.file, speaker.line)))
    for segment in group.stack.segments:
        frames = tuple(map(frame_row, segment.frames))
        if segment.folded_as:
            kind, count = say(fold_name(segment.folded_as)), len(frames)
            text = tr("1 frame: {kind}", kind=kind)
            if count > 1:
                text = tr("{count} frames: {kind}", count=count, kind=kind)
            rows.append(OutlineRow(text, "", "muted", frames[0].line_id if frames else None, frames))
        else:
            rows += frames
    if group.size > 1:
        members = tuple(
            OutlineRow(
                say(who_is(each)), f"{each.file}:{each.line}", "log", snapshot.line_id(each.file, each.line)
            )
            for each in group.members
        )
        rows.append(
            OutlineRow(
                tr("Where each of the {count} printed it", count=group.size), "", "muted", None, members
            )
        )
    innermost = next((frame.symbol for frame in (*group.stack.shown, *group.stack.frames)), "")
    language = "Python" if group.stack.language == "python" else "C++"
    roles = ", ".join(
        theme.role_word(role) + f" ×{len(alike):,}" * (group.size > 1) for role, alike in by_role.items()
    )
    detail = " · ".join(filter(None, (roles, language, innermost)))
    commonest = max(by_role, key=lambda role: len(by_role[role]))
    line_id = snapshot.line_id(origin.file, origin.line)
    return OutlineRow(say(group.who), detail, "heading", line_id, tuple(rows), is_open, commonest)


def _rows(snapshot: Snapshot) -> list[OutlineRow]:
    groups = list_stacks(snapshot.diagnosis)
    rows = [
        _group_row(snapshot, each, place < _GROUPS_OPEN) for place, each in enumerate(groups[:_MOST_GROUPS])
    ]
    if rest := groups[_MOST_GROUPS:]:
        rows.append(OutlineRow(tr("{count} more are not listed.", count=len(rest)), look="muted"))
    return rows


class StacksPanel(InsightPanel):
    def __init__(self) -> None:
        super().__init__(tr("Stacks"))
        self.header.setContentsMargins(0, 0, 0, 0)
        self.outline = Outline(tr("Stacks, grouped across ranks"))
        self.outline.line_requested.connect(self.line_requested)
        self.add_to_body(self.outline)

    def _job(self, snapshot: Snapshot) -> Job:
        return lambda _: _rows(snapshot)

    def _show(self, result: list[OutlineRow]) -> None:
        self.outline.show_rows(result)
        advice = tr("No stack was printed. If the job is stuck, use File > Capture stacks.")
        self.say_instead("" if result else advice)
