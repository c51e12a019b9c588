"""Which files of an archive or another host are worth a copy: not checkpoints, data sets or code."""

from ..base.phrases import Phrase
from . import triage

HEAD_BYTES = 16 << 10
_STRAY_ARCHIVE_BYTES = 1 << 30


def reason_not_to_copy(
    name: str, head: bytes | None = None, size: int = 0, encoding: str | None = None
) -> str | None:
    """Why the file at this path, from what was opened, is no log. Without `head`, by name and size alone."""
    *folders, base_name = (part for part in f"x/{name}".split("/") if part not in ("", ".", ".."))
    if reason := next(filter(None, map(triage.folder_reason, folders)), None):
        return reason
    reason = (
        triage.name_reason(base_name)
        if head is None
        else triage.skip_reason(base_name, head[:HEAD_BYTES], encoding)
    )
    return reason_not_to_unpack(base_name, size) if reason is triage.ARCHIVE else reason


def reason_not_to_unpack(base_name: str, size: int) -> str | None:
    """Why an archive that the user did not name is left alone: it may well be a data set."""
    if size > _STRAY_ARCHIVE_BYTES and not triage.is_named_like_log(base_name):
        return Phrase("a large archive; open it by its own name")
    return None
