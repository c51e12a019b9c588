"""What is fuzzed. Each target takes any bytes; an exception that it lets out is a bug."""

import functools
import json
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np

from paddlelogview import diagnose_each
from paddlelogview.annotations.store import AnnotationStore
from paddlelogview.base.errors import InputError
from paddlelogview.config.knowledge import load_knowledge
from paddlelogview.config.options import Options
from paddlelogview.config.prefixes import load_clues
from paddlelogview.config.steps import step_reader
from paddlelogview.diagnosis.judge import Circumstances
from paddlelogview.notes.reading import parse_note
from paddlelogview.parsers.dumps.flight_recorder import dump_as_log, is_dump
from paddlelogview.parsers.lines.blocks import line_starts
from paddlelogview.parsers.lines.columns import PADDING, parser_for
from paddlelogview.parsers.lines.decoding import Utf8Stream, decode_text, find_layout, strip_escapes
from paddlelogview.parsers.lines.excerpt import Excerpt
from paddlelogview.parsers.lines.learning import learn_formats
from paddlelogview.parsers.lines.line import parse_line
from paddlelogview.parsers.paste.repair import repair_paste
from paddlelogview.parsers.paste.signs import looks_pasted
from paddlelogview.redaction.redactor import Redactor
from paddlelogview.report.gathering import draft_report
from paddlelogview.report.html import render_html
from paddlelogview.report.markdown import render_markdown
from paddlelogview.report.text import render_text
from paddlelogview.runs.assessor import Assessor
from paddlelogview.runs.run import Run
from paddlelogview.sources.jobs.timespans import find_span
from paddlelogview.sources.listing import Listing
from paddlelogview.sources.triage import skip_reason

FILE_BREAK = b"\x0c"
_NAMES = ("console.log", "log/workerlog.0", "log/workerlog.1", "log/envlog.1", "log/backup_env.1.json")
_JOB_NAMES = ("slurm-71.out", "slurm-71.err", "a/workerlog.0", "a/workerlog.1", "b/console.log")


def _files(data: bytes) -> dict[str, bytes]:
    return dict(zip(_NAMES, data.split(FILE_BREAK, len(_NAMES) - 1), strict=False))


@functools.cache
def _assessor() -> Assessor:
    return Assessor(Options())


def decoding(data: bytes) -> None:
    strip_escapes(decode_text(data)).encode()
    transcoder = Utf8Stream(find_layout(data, None))
    for piece in data.split(FILE_BREAK):
        transcoder.feed(piece)
    skip_reason("workerlog.0", data)
    find_span(data, b"")


def paste(data: bytes) -> None:
    looks_pasted(data)
    assert repair_paste(data)[-1:] in (b"", b"\n")


def verdict(data: bytes) -> None:
    """Lines, incidents, stacks, the verdict and its notes, without the disk."""
    excerpts = []
    for name, content in _files(data).items():
        raws = content.splitlines(keepends=True)
        lines = tuple(parse_line(raw, number, _assessor().formats) for number, raw in enumerate(raws, 1))
        counts = dict(Counter(line.prefix.tag for line in lines))
        excerpts.append(Excerpt(name, lines, counts, None, len(data) % 5 == 0))
    diagnosis, _ = _assessor().assess(excerpts, Listing(), Circumstances())
    json.dumps(diagnosis.verdict.to_json())
    render_text(diagnosis.verdict).encode()


def run(data: bytes) -> None:
    """From files to reports."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "log").mkdir()
        for name, content in _files(data).items():
            Path(folder, name).write_bytes(content)
        with suppress(InputError), Run([folder]) as opened:
            snapshot = opened.load()
            report, _ = draft_report(snapshot, AnnotationStore().read(snapshot)).masked(
                secrets=True, identities=True
            )
            render_html(report).encode()
            render_markdown(report).encode()


def prefixes(data: bytes) -> None:
    """Learn prefixes and records, and read every line with them, singly and as the index does."""
    learned = learn_formats(data, _assessor().formats, load_clues())
    for raw in data.split(b"\n"):
        parse_line(raw, 1, learned)
    buffer = np.frombuffer(data + b"\n" + bytes(PADDING), np.uint8)
    parser_for(learned, False).parse(buffer, line_starts(buffer[:-PADDING]))


def dump(data: bytes) -> None:
    is_dump(data)
    with suppress(ValueError):
        dump_as_log(data, "trace_rank_3").decode()


def steps(data: bytes) -> None:
    reader = step_reader()
    for text in decode_text(data).split("\n"):
        for read in (reader.steps, reader.checkpoint, reader.phase, reader.planned_steps):
            read(text)


def jobs(data: bytes) -> None:
    """Tell jobs apart, and judge them together."""
    with tempfile.TemporaryDirectory() as folder, suppress(InputError):
        for name, content in zip(_JOB_NAMES, data.split(FILE_BREAK), strict=False):
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_bytes(content)
        json.dumps(diagnose_each(folder).to_json())


def secrets(data: bytes) -> None:
    redactor, text = Redactor(identities=True), decode_text(data)
    redactor.learn(text.split("\n"))
    redactor.redact(text)


def note(data: bytes) -> None:
    with suppress(InputError):
        parse_note(decode_text(data), Path("note.md"))


def formats(data: bytes) -> None:
    with tempfile.TemporaryDirectory() as folder, suppress(InputError):
        Path(folder, "formats.toml").write_bytes(data)
        load_knowledge((Path(folder, "formats.toml"),))
