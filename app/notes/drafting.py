"""Start a note from a failure, and save it."""

import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..diagnosis.model import Diagnosis, Incident
from ..errors import InputError
from ..parsers.excerpt import Excerpt
from ..parsers.stacks import Frame
from ..phrases import Phrase
from ..textfiles import write_atomically
from .reading import SHORTEST_PATTERN, VERSION, parse_note
from .signature import message_pieces, short_name, telling_frames

_MOST_SELECTED_FRAMES, _MOST_EXAMPLE_LINES, _LONGEST_EXAMPLE_LINE = 8, 60, 400
_HEADINGS = {"en": ("Cause", "What to try"), "zh": ("原因", "处理建议")}

Selected = Mapping[tuple[str, int], str]
"""The messages of the selected lines, by file and line."""


class Draft(NamedTuple):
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
            return ([frame for frame in chosen if frame in shown] or chosen)[:_MOST_SELECTED_FRAMES]
    return []


def _example(incident: Incident, frames: Sequence[Frame], excerpts: Sequence[Excerpt]) -> str:
    """The incident's lines; of a long one, without the frames that the note does not name."""
    wanted = set(incident.lines)
    if len(wanted) > _MOST_EXAMPLE_LINES:
        others = (frame for stack in incident.stacks for frame in stack.frames if frame not in frames)
        wanted -= {line for frame in others for line in frame.lines}
    lines = [line for each in excerpts if each.file == incident.file for line in each.lines]
    bodies = [line.body[:_LONGEST_EXAMPLE_LINE] for line in lines if line.number in wanted]
    return "\n".join(bodies[: 2 * _MOST_EXAMPLE_LINES])


def draft_note(
    diagnosis: Diagnosis,
    excerpts: Sequence[Excerpt],
    selected: Selected,
    language: str,
    redact: Callable[[str], str],
) -> Draft:
    """From the selected frames, or else the first selected line, or else the first failure."""
    touched = (each for each in diagnosis.incidents if any((each.file, n) in selected for n in each.lines))
    said = next((text for text in selected.values() if text.strip()), "")
    incident = next(touched, None if said else diagnosis.first_incident)
    failure = diagnosis.verdict.first_failure
    frames: Sequence[Frame] = _selected_frames(incident, selected) if incident else ()
    if incident and not frames and (len(selected) != 1 or not message_pieces(said)):
        said = incident.summary
        frames = () if message_pieces(said) else telling_frames(incident)
    said = redact(said or (failure.summary if failure else ""))
    pieces = [] if frames else message_pieces(said)
    if max((len(piece.encode()) for piece in pieces), default=0) < SHORTEST_PATTERN:
        pieces = []
    rule = [f"frames = [{', '.join(_quoted(_frame_pattern(frame)) for frame in frames)}]"] if frames else []
    if not frames:
        pieces = pieces or ([incident.signal] if incident and incident.signal else [])
        rule.append(f"message = {_quoted('…'.join(pieces))}")
    elif incident and incident.signal:
        rule.append(f"signal = {_quoted(incident.signal)}")
    title = " ".join(pieces)
    if frames and incident:
        what = incident.signal or next(iter(message_pieces(incident.summary)), "").partition(":")[0]
        title = f"{what or 'Failure'} in {short_name(frames[0]) or frames[0].symbol}"
    example = redact(_example(incident, frames, excerpts)) if incident else said
    if diagnosis.verdict.outcome == "ok" or (incident and incident.role == "fine"):
        role = "harmless"
    elif diagnosis.verdict.outcome == "interrupted" or (incident and incident.role != "cause"):
        role = "victim"
    else:
        role = "cause"
    cause, remedy = _HEADINGS[language]
    lines = [
        *("+++", f"version = {VERSION}", f"title = {_quoted(title)}"),
        f'role = "{role}"  # cause, victim or harmless',
        'basis = "likely"  # confirmed, reported or likely',
        *("sources = []", "", "[[match]]", *rule, "", "[examples]"),
        f"matches = [{_block(example) if example.strip() else ''}]",
        *("rejects = []", "+++", "", f"## {cause}", "", "", f"## {remedy}", "", ""),
    ]
    name = "-".join(re.findall(r"[a-z]+", title.lower())[:6]) or "my-note"
    return Draft(name, "\n".join(lines))


def note_path(folder: Path, name: str) -> Path:
    """Raises InputError."""
    stem = name.strip().lower().removesuffix(".md")
    if not re.fullmatch(r"\w[\w.-]{0,99}", stem) or stem.startswith("readme"):
        raise InputError(Phrase("Name the note with letters, digits and dashes, such as nfs-stale-handle"))
    return folder / f"{stem}.md"


def save_note(folder: Path, name: str, text: str) -> Path:
    """Never a broken note, and never over a file. Raises InputError."""
    path = note_path(folder, name)
    parse_note(text, path)
    if os.path.lexists(path):
        raise InputError(Phrase("{file} exists already; choose another name", file=path))
    write_atomically(path, text.encode())
    return path
