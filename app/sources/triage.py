"""Tell logs from what lies beside them, by name where that is enough and else by the first bytes."""

import codecs
import re
from collections import Counter
from collections.abc import Iterable

from ..base.phrases import Phrase
from ..config.knowledge import launcher_file
from ..config.prefixes import load_clues
from ..parsers.dumps.flight_recorder import is_dump
from ..parsers.lines.decoding import Utf8Stream, find_layout, whole_characters
from .names import is_named_like_log

ARCHIVE = Phrase("an archive")
BINARY = Phrase("a binary file")
_CHECKPOINT = Phrase("a checkpoint")
_CHARTS = Phrase("VisualDL or TensorBoard data")
_CORE = Phrase("a core dump")
_SOURCE = Phrase("source code")
_CONFIG = Phrase("a configuration file")
DATA = Phrase("a data file")
_DOCUMENT = Phrase("a document or report")
_HIDDEN = Phrase("hidden")

HEAD_BYTES = 16 << 10
"""Of a file in an archive or on another host: enough to tell whether the rest is worth a copy."""
_STRAY_ARCHIVE_BYTES = 1 << 30

_EXTENSIONS = {
    ARCHIVE: "gz zst zstd xz bz2 zip tar tgz tbz tbz2 txz tzst",
    Phrase("an archive of a kind that cannot be opened; unpack it first"): "7z rar lz4",
    _CHECKPOINT: "pdparams pdopt pdmodel pdiparams pdstates pdema pdtensors distcp pt pth ckpt safetensors "
    "onnx h5 hdf5 pb gguf metadata",
    _SOURCE: "py pyi pyx ipynb sh bash zsh bat cmd ps1 sbatch c cc cpp cxx cu cuh h hpp go rs java js ts css "
    "lua pl proto cmake mk patch diff",
    _CONFIG: "yaml yml toml ini cfg conf config properties prototxt env lock pid",
    DATA: "json jsonl ndjson csv tsv xml npy npz pkl pickle parquet arrow tfrecord mdb db sqlite idx jpg "
    "jpeg png gif bmp webp tif tiff svg ico wav flac mp3 mp4 avi mkv xls xlsx ttf otf nsys-rep qdrep wandb",
    _DOCUMENT: "md markdown rst html htm pdf doc docx ppt pptx tex",
    BINARY: "bin so o a dll dylib exe pyc pyd whl egg jar",
}
_BY_EXTENSION = {extension: reason for reason, names in _EXTENSIONS.items() for extension in names.split()}
_BY_NAME = {
    _CHARTS: r"vdlrecords\..*|.*\btfevents\b.*",
    _CORE: r"core(?:\.\d+)?|.*\.(?:core|dmp)",
    _CHECKPOINT: r"__model__|__params__|.*\.pdiparams\.info|.*\.data-\d+-of-\d+",
    _SOURCE: r"(?:makefile|dockerfile)(?:\.(?!log)\w+)?|cmakelists\.txt|.*\.py(?:\.bak|\.orig|~)",
    _CONFIG: r"(?:requirements|constraints)[\w.-]*\.txt|hostfile|hosts|manifest\.in",
    DATA: r"(?:[\w.-]*[_-])?(?:list|labels?|dict|vocab|merges|keys)(?:_v\d+)?\.txt",
    _DOCUMENT: r"(?:readme|license|licence|notice|copying|changelog|authors)(?:[_-]\w+)?(?:\.txt)?",
}
_NAMES = re.compile("|".join(f"({pattern})" for pattern in _BY_NAME.values()))
_DOUBTFUL_NAME = re.compile(r"[^.].*\.(?:json|jsonl|ndjson|pkl|pickle)", re.IGNORECASE)
"""Mostly data, but it may be a dump or a log in JSON lines."""
_TELLING_NAME = re.compile(r"log|trace|dump|rank", re.IGNORECASE)
_DOUBTFUL_IN_FOLDER, _DOUBTFUL_IN_ALL = 256, 2000
_OWN_SCRATCH = re.compile(r"paddlelogview-\w{8}")
_TOOL_FOLDERS = frozenset({"__pycache__", "__MACOSX", "node_modules", "site-packages", "dist-packages"})

_SIGNATURES = {
    ARCHIVE: rb"\x1f\x8b\x08|\x28\xb5\x2f\xfd|\xfd7zXZ\x00|BZh\d1AY&SY|.{257}ustar[\x00 ]",
    _CHECKPOINT: rb"PK\x03\x04|\x80[\x02-\x05][\x95}\](c\x8a]|\x89HDF",
    _CORE: rb"\x7fELF.{12}(?:\x04\x00|\x00\x04)",
    BINARY: rb"\x7fELF|\x89PNG|\xff\xd8\xff[\xe0-\xef\xdb]|%PDF-|\x93NUMPY|SQLite format 3|\xcf\xfa\xed\xfe",
}
_OWN_REPORT = re.compile(rb'\s*(?:\{\s*"schema": \d+,\s*"outcome"|<!doctype html)', re.IGNORECASE)
_NOT_CONTROLS = bytes(set(range(256)) - {*range(1, 7), *range(0x10, 0x1B), *range(0x1C, 0x20)})
_NUL_RUN = re.compile(rb"\x00+")
_TEXT_LINE = re.compile(rb"^[\t\r\x1b -~]{12}[^\x00-\x06\x10-\x1a\n]*$", re.MULTILINE)


def folder_reason(name: str) -> str | None:
    """Why a folder is not searched for logs."""
    if name.startswith(".") or _OWN_SCRATCH.fullmatch(name):
        return _HIDDEN
    return _SOURCE if name in _TOOL_FOLDERS or name.endswith((".egg-info", ".dist-info")) else None


def name_reason(name: str) -> str | None:
    """Why a file of this name is no log."""
    if name.startswith("."):
        return _HIDDEN
    lower = name.lower()
    stem, _, extension = lower.rpartition(".")
    if stem and extension in _BY_EXTENSION:
        known = launcher_file(lower) if extension == "json" else None
        return None if known and known.holds != "log" else _BY_EXTENSION[extension]
    named = _NAMES.fullmatch(lower)
    return list(_BY_NAME)[named.lastindex - 1] if named and named.lastindex else None


def worth_a_look(names: Iterable[str]) -> set[str]:
    """Those of these `/`-separated names that only their content can settle, leaving out data sets."""
    places = {name: name.rpartition("/") for name in names}
    doubtful = {name: place for name, place in places.items() if _DOUBTFUL_NAME.fullmatch(place[2])}
    crowds = Counter(folder for folder, _, _ in doubtful.values())
    few = [name for name, place in doubtful.items() if crowds[place[0]] <= _DOUBTFUL_IN_FOLDER]
    telling = (name for name, place in doubtful.items() if _TELLING_NAME.search(place[2]))
    return {*few[:_DOUBTFUL_IN_ALL], *telling}


def begins_with_record(text: bytes) -> bool:
    """Whether its first line is one of a log in JSON lines."""
    first_line = text.removeprefix(codecs.BOM_UTF8).lstrip().partition(b"\n")[0]
    return first_line.startswith(b"{") and load_clues().is_log_record(first_line)


def skip_reason(name: str, head: bytes, encoding: str | None = None) -> str | None:
    """Why a file with this base name and these first bytes is no log. `ARCHIVE` may hold some."""
    if not _DOUBTFUL_NAME.fullmatch(name) and (reason := name_reason(name)):
        return reason
    text = Utf8Stream(find_layout(whole_characters(head), encoding)).feed(head)
    return None if is_dump(head) or is_dump(text) else signature_reason(head) or text_reason(text, name)


def signature_reason(head: bytes) -> str | None:
    """Why a file that begins with these bytes is no text."""
    return next((reason for reason, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL)), None)


def _is_binary(text: bytes, name: str) -> bool:
    """Whether a decoded sample is no text. A log may have runs of NULs, or a blob that someone printed."""
    oddities = len(text.translate(None, _NOT_CONTROLS))
    if b"\x00" in text:
        text, runs = _NUL_RUN.subn(b"", text)
        if not text:
            return not is_named_like_log(name)
        oddities += runs
    if oddities < 3 or 40 * oddities < len(text):
        return False
    in_lines = sum(map(len, _TEXT_LINE.findall(text)))
    return in_lines == 0 if is_named_like_log(name) else 4 * in_lines < len(text)


def text_reason(text: bytes, name: str, chosen: bool = False) -> str | None:
    """Why a file that begins with this text is no log. `chosen`: the user named it."""
    if not chosen and (reason := name_reason(name)) and not begins_with_record(text):
        return reason
    if _is_binary(text, name):
        return BINARY
    if chosen or is_named_like_log(name):
        return None
    if text.startswith(b"#!/"):
        return _SOURCE
    return _DOCUMENT if _OWN_REPORT.match(text) else None


def reason_not_to_copy(
    name: str, head: bytes | None = None, size: int = 0, encoding: str | None = None
) -> str | None:
    """Why the file at this path, from what was opened, is no log. Without `head`, by name and size alone."""
    *folders, base_name = (part for part in f"x/{name}".split("/") if part not in ("", ".", ".."))
    if reason := next(filter(None, map(folder_reason, folders)), None):
        return reason
    reason = name_reason(base_name) if head is None else skip_reason(base_name, head[:HEAD_BYTES], encoding)
    return reason_not_to_unpack(base_name, size) if reason is ARCHIVE else reason


def reason_not_to_unpack(base_name: str, size: int) -> str | None:
    """Why an archive that the user did not name is left alone: it may well be a data set."""
    if size > _STRAY_ARCHIVE_BYTES and not is_named_like_log(base_name):
        return Phrase(
            "an archive of over {limit} GB; open it by its own name", limit=_STRAY_ARCHIVE_BYTES >> 30
        )
    return None
