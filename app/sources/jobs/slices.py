"""One job's share of what was fetched for many."""

from collections.abc import Callable
from dataclasses import replace

from ..listing import Listing
from .corrections import common_folder
from .job import FoundJob


class JobSlice:
    """Stands in for a `Catalog`. Its logs have the names that they would have if opened alone."""

    def __init__(self, whole: Callable[[], Listing], job: FoundJob) -> None:
        self._whole = whole
        self._names = job.copies
        self._folder = common_folder(job.logs)
        self._cut_from: Listing | None = None
        self._listing = Listing()

    def refresh(self, following: bool = False) -> Listing:
        whole = self._whole()
        if whole is not self._cut_from:
            listing = self._cut(whole)
            self._cut_from, self._listing = whole, self._listing if listing == self._listing else listing
        return self._listing

    def close(self) -> None:
        """The copies belong to whoever fetched them."""

    def _cut(self, whole: Listing) -> Listing:
        folder = self._folder
        own = [file for file in whole.files if file.name in self._names]
        # A gap with no folder is a host or an archive, which any job may lack.
        gaps = [gap for gap in whole.gaps if "/" not in gap or (folder and gap.startswith(folder))]
        concerning = (*gaps, *self._names)
        return Listing(
            files=tuple(replace(file, name=file.name.removeprefix(folder)) for file in own),
            warnings=tuple(text for text in whole.warnings if any(name in text for name in concerning)),
            gaps=tuple(gap.removeprefix(folder) for gap in gaps),
            closed=whole.closed,
            roots=whole.roots,
        )
