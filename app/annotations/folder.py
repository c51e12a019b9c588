"""The folder of annotation files.

Each annotation is a file of its own, so windows need no lock and cannot undo each other's work. Each has a
spare copy, which stands in for a damaged file.
"""

import os
from contextlib import suppress
from pathlib import Path

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..base.textfiles import read_text, write_atomically
from ..config.stored_json import NewerVersionError
from .records import StoredAnnotation, decode, encode


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


class AnnotationFolder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._spares = folder / "spare"
        self._loaded: dict[str, tuple[tuple[int, int, int], StoredAnnotation | str]] = {}
        self.unsaved: dict[str, StoredAnnotation | None] = {}
        """Changes that the disk has refused so far, by id; None for a removal."""
        self._refusal = ""

    def read(self) -> tuple[dict[str, StoredAnnotation], list[str]]:
        """Every annotation by its id, and the problems. It tries again to save what is unsaved."""
        self.flush()
        problems = self._scan()
        problems += [found for _, found in self._loaded.values() if isinstance(found, str)]
        if self.unsaved:
            problems.insert(0, Phrase("Annotations are not saved yet: {reason}", reason=self._refusal))
        stored = {
            found.id: found for _, found in self._loaded.values() if isinstance(found, StoredAnnotation)
        }
        return {key: record for key, record in (stored | self.unsaved).items() if record}, problems

    def put(self, record: StoredAnnotation) -> None:
        self.unsaved[record.id] = record
        self.flush()

    def remove(self, annotation_id: str) -> None:
        self.unsaved[annotation_id] = None
        self.flush()

    def flush(self) -> None:
        for annotation_id, record in list(self.unsaved.items()):
            try:
                self._write(f"{annotation_id}.json", record)
            except (OSError, InputError) as error:
                self._refusal = _reason(error)
                return  # so that a replacement that was not written does not remove what it replaces
            del self.unsaved[annotation_id]

    def _write(self, name: str, record: StoredAnnotation | None) -> None:
        try:
            with suppress(InputError, ValueError):
                decode(read_text(self._folder / name))
        except NewerVersionError:
            return
        self._loaded.pop(name, None)
        if record is None:
            for folder in (self._spares, self._folder):
                (folder / name).unlink(missing_ok=True)
            return
        # Quoted log lines may hold secrets.
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(self._folder / name, encode(record))
        with suppress(OSError, InputError):
            self._spares.mkdir(exist_ok=True)
            write_atomically(self._spares / name, encode(record))

    def _scan(self) -> list[str]:
        try:
            names = [name for name in os.listdir(self._folder) if name.endswith(".json")]  # noqa: PTH208
        except (FileNotFoundError, NotADirectoryError):
            names = []
        except OSError as error:
            return [Phrase("Cannot read {path}: {reason}", path=str(self._folder), reason=_reason(error))]
        loaded = {}
        for name in sorted(names):
            with suppress(OSError):
                status = (self._folder / name).stat()
                stamp = (status.st_ino, status.st_size, status.st_mtime_ns)
                known = self._loaded.get(name)
                loaded[name] = known if known and known[0] == stamp else (stamp, self._load(name))
        self._loaded = loaded
        return []

    def _load(self, name: str) -> StoredAnnotation | str:
        path = self._folder / name
        try:
            for folder in (self._folder, self._spares):
                with suppress(InputError, ValueError):
                    if f"{(record := decode(read_text(folder / name))).id}.json" == name:
                        return record
        except NewerVersionError:
            return Phrase("{path} was written by a newer paddlelogview, and is left as it is", path=str(path))
        return Phrase("The annotation in {path} is damaged, and is left as it is", path=str(path))
