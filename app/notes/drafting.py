"""Start a note from a failure, and save it."""

import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..base.textfiles import write_atomically
from ..base.verdict import NoteRole
from ..diagnosis.model import Diagnosis, Incident
from ..parsers.lines.excerpt import Excerpt
from ..parsers.stacks.model import Frame
from .front_matter import VERSION
from .reading import parse_note
from .signature import distinctive_frames, message_pieces, printed_summary, short_name

_MOST_SELECTED_FRAMES = 8
_SHORT_EXAMPLE_LINES, _MOST_EXAMPLE_LINES, _LONGEST_EXAMPLE_LINE = 12, 60, 4000
_HEADINGS = {"en": ("Cause", "What to try"), "zh": ("原因", "处理建议")}

Selected = Mapping[tuple[str, int], str]
"""The messages of the selected lines, by file and line."""


class NoteDraft(NamedTuple):
    name: str
    text: str


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "")


def _block(text: str) -> str:
    printable = re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", " ", text).strip("\n")
    if "'''" in printable or re.search(r"(?m)^\s*\+\+\+\s*$", printable):
        return _quoted(printable)
    return f"'''\n{printable}\n'''"


def _frame_pattern(frame: Frame) -> str:
    file = re.search(r"([^/\\|]+\.py)\b", frame.location)
    return f"{frame.symbol} in {file[1]}" if file else short_name(frame)


def _selected_frames(incident: Incident, selected: Selected) -> list[Frame]:
    for stack in incident.stacks:
        chosen = [
            frame
            for frame in stack.frames
            if re.match(r"[A-Za-z_]|<module>", frame.symbol)
            and any((incident.file, line) in selected for line in frame.lines)
        ]
        if chosen:
            # Selecting a whole stack takes its folds along.
            shown = set(stack.shown)
            unfolded = [frame for frame in chosen if frame in shown]
            # One folded frame is in nearly every stack, so a note on it would explain every failure.
            return (unfolded or (chosen if len(chosen) > 1 else []))[:_MOST_SELECTED_FRAMES]
    return []


def _example(incident: Incident, frames: Sequence[Frame], excerpts: Sequence[Excerpt]) -> str:
    """The incident's lines; of a long one, only the innermost frames and those that the note names."""
    wanted = set(incident.lines)
    if len(wanted) > _SHORT_EXAMPLE_LINES:
        others = (frame for stack in incident.stacks for frame in stack.frames[1:] if frame not in frames)
        wanted -= {line for frame in others for line in frame.lines}
    lines = [line for each in excerpts if each.file == incident.file for line in each.lines]
    bodies = [line.body[:_LONGEST_EXAMPLE_LINE] for line in lines if line.number in wanted]
    return "\n".join(bodies[:_MOST_EXAMPLE_LINES])


def _starting_point(diagnosis: Diagnosis, selected: Selected) -> tuple[Incident | None, Sequence[Frame], str]:
    """Choose what to match: the selected frames or line, or else the failure's message or frames."""
    line = next((text for text in selected.values() if message_pieces(text)), "")
    touched = (each for each in diagnosis.incidents if any((each.file, n) in selected for n in each.lines))
    incident = next(touched, None)
    if incident is None and not line:
        # Of a rank that said nothing, there are only the words of the others.
        judged = [each for each in diagnosis.incidents if each.attempt == diagnosis.verdict.attempt]
        others = (each for role in ("cause", "victim", "stopped") for each in judged if each.role == role)
        incident = diagnosis.first_incident or next(others, None)
    if incident is None:
        return None, (), line
    if chosen := _selected_frames(incident, selected):
        return incident, chosen, ""
    frame_lines = {number for stack in incident.stacks for frame in stack.frames for number in frame.lines}
    on_a_frame = any(number in frame_lines for _, number in selected)
    said = line if line and len(selected) == 1 and not on_a_frame else printed_summary(incident)
    frames = () if message_pieces(said) else distinctive_frames(incident)
    return incident, frames, "" if frames else said


def _role(diagnosis: Diagnosis, incident: Incident | None) -> NoteRole:
    outcome = diagnosis.verdict.outcome
    if outcome == "ok" or (incident and incident.role == "fine"):
        return "harmless"
    return "victim" if outcome == "interrupted" or (incident and incident.role != "cause") else "cause"


def draft_note(
    diagnosis: Diagnosis,
    excerpts: Sequence[Excerpt],
    selected: Selected,
    language: str,
    redact: Callable[[str], str],
) -> NoteDraft:
    incident, frames, said = _starting_point(diagnosis, selected)
    if not incident and not said and (failure := diagnosis.verdict.first_failure):
        printed = (line for each in excerpts if each.file == failure.file for line in each.lines)
        said = next((line.message for line in printed if line.number == failure.line), failure.summary)
    signal = incident.signal if incident else None
    if incident and frames:
        patterns = (f"    {_quoted(_frame_pattern(frame))}," for frame in frames)
        rule = ["frames = [", *patterns, "]", *([f"signal = {_quoted(signal)}"] if signal else [])]
        title = f"{signal or incident.kind.capitalize()} in {short_name(frames[0]) or frames[0].symbol}"
        example = redact(_example(incident, frames, excerpts))
    else:
        example = redact(said).strip()[:_LONGEST_EXAMPLE_LINE]
        pieces = message_pieces(example) or [signal or ""]
        rule = [f"message = {_quoted('…'.join(pieces))}"]
        title = " ".join(pieces) or redact(diagnosis.verdict.headline)
    cause, remedy = _HEADINGS[language]
    lines = [
        *("+++", f"version = {VERSION}", f"title = {_quoted(title)}"),
        f'role = "{_role(diagnosis, incident)}"  # cause, victim or harmless',
        'basis = "likely"  # confirmed, reported or likely',
        *("sources = []", "", "[[match]]", *rule, "", "[examples]"),
        f"matches = [{_block(example) if example else ''}]",
        *("rejects = []", "+++", "", f"## {cause}", "", "", f"## {remedy}", "", ""),
    ]
    name = "-".join(re.findall(r"[a-z]+", title.lower())[:6]) or "my-note"
    return NoteDraft(name, "\n".join(lines))


def note_path(folder: Path, name: str) -> Path:
    """Give the file for a note of this name. Raises InputError."""
    stem = name.strip().lower().removesuffix(".md")
    if not re.fullmatch(r"\w[\w.-]{0,99}", stem) or stem.startswith("readme"):
        raise InputError(Phrase("Name the note with letters, digits and dashes, such as nfs-stale-handle"))
    return folder / f"{stem}.md"


def save_note(folder: Path, name: str, text: str) -> Path:
    """Write a note to a new file. Raises InputError if the note is broken or the file exists."""
    path = note_path(folder, name)
    parse_note(text, path)
    if os.path.lexists(path):
        raise InputError(Phrase("{file} exists already; choose another name", file=path))
    write_atomically(path, text.encode())
    return path
