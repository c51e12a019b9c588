"""Count the lines that match a pattern, without indexing them."""

import time
from collections.abc import Sequence

from ..config.options import Options
from ..sources.catalog import Catalog, nothing_to_read
from ..sources.listing import LogFile
from ..sources.reading import LogReader
from .search import Searcher, SearchPattern, searcher_for

_BLOCK_BYTES = 1 << 21
"""Small enough to be scanned while it is still in the processor's cache."""


def _count_in(file: LogFile, searcher: Searcher, buffer: bytearray) -> tuple[int, str | None]:
    reader, count = LogReader(file.path, file.rotated), 0
    while piece := reader.read_new(memoryview(buffer)[:-1]):
        if not piece.finished and piece.size == len(buffer) - 1:
            buffer = bytearray(4 * len(buffer))
            continue
        buffer[piece.size] = 10
        count += searcher.count(memoryview(buffer)[: piece.size + (buffer[piece.size - 1] != 10)])
        if not reader.behind:
            break
    return count, reader.problem


def count_matching_lines(
    paths: Sequence[str], options: Options, pattern: SearchPattern
) -> tuple[int, list[str]]:
    """The count, and warnings."""
    searcher, buffer = searcher_for(pattern), bytearray(_BLOCK_BYTES)
    catalog = Catalog(paths, options)
    try:
        while (listing := catalog.refresh()).fetching:
            time.sleep(0.05)
        if not listing.files:
            raise nothing_to_read(listing)
        total, warnings = 0, list(listing.warnings)
        for file in listing.files:
            count, problem = (0, None) if file.side_file else _count_in(file, searcher, buffer)
            total += count
            warnings += [f"{file.name}: {problem}"] if problem else []
        return total, warnings
    finally:
        catalog.close()
