"""Write the lines on view to a file."""

import threading
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import platformdirs

from ..base.errors import InputError
from ..base.folders import data_folder
from ..base.phrases import Phrase
from ..base.textfiles import refuse_own_file
from ..index.line_ids import INDEX_BITS, LineIds
from ..index.search import Cancelled
from ..parsers.lines.decoding import decode_line
from ..sources.listing import Listing
from .context import stream_of, with_context
from .sheet import Sheet

_BATCH = 4096
_GONE = Phrase("(this line is no longer on disk)")


def folder_for_saving(listing: Listing) -> Path:
    """The user's documents or home, whichever is first not among the logs. The working folder often is."""
    for folder in (platformdirs.user_documents_path(), Path.home()):
        if folder.is_dir() and not any(map(folder.is_relative_to, listing.roots)):
            return folder
    return data_folder()


def save_lines(sheet: Sheet, context: int | None, path: Path, cancel: threading.Event) -> int:
    """Write a sheet's lines in UTF-8, unfolded, and return how many. Raises InputError.

    Where they come from several files, each begins with its file's name.
    """
    snapshot, count = sheet.snapshot, 0
    if snapshot.preview:
        raise InputError(Phrase("The logs are still being read. Try again in a moment."))
    is_merged = sheet.origin is not None and len(snapshot.logs) > 1
    refuse_own_file(path, snapshot.listing.own_paths())
    try:
        with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
            for line_ids in _batches(sheet, context, cancel):
                for line_id, raw in zip(line_ids.tolist(), snapshot.read(line_ids), strict=True):
                    log = snapshot.logs[line_id >> INDEX_BITS]
                    line = _GONE if raw is None else decode_line(raw)
                    file.write(f"{log.name}: {line}\n" if is_merged else f"{line}\n")
                count += len(line_ids)
    except OSError as error:
        reason = str(error.strerror or error)
        raise InputError(
            Phrase("{path} cannot be written: {reason}", path=str(path), reason=reason)
        ) from error
    return count


def _batches(sheet: Sheet, context: int | None, cancel: threading.Event) -> Iterator[LineIds]:
    last_written: dict[object, int] = {}
    for start in range(0, len(sheet.order), _BATCH):
        if cancel.is_set():
            raise Cancelled
        line_ids = sheet.order.between(start, min(start + _BATCH, len(sheet.order)))
        if context:
            widened = []
            for line_id in line_ids.tolist():
                stream, around = (
                    stream_of(sheet.snapshot, line_id),
                    with_context(sheet.snapshot, line_id, context),
                )
                widened += [each for each in around if each > last_written.get(stream, -1)]
                last_written[stream] = around[-1]
            line_ids = np.array(widened, np.int64)
        yield line_ids
