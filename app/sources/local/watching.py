"""Learn at once that a folder has gained or lost a file. Polling finds the same, only later."""

import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

# No write events: at 100,000 writes a second their queue falls many seconds behind.
_NAME_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
]
_MOST_FOLDERS = 16
"""Each costs two threads and an inotify instance, of which a user usually has 128."""


class FolderWatcher(events.FileSystemEventHandler):
    def __init__(self) -> None:
        self._changed = threading.Event()
        self._watched: set[Path] = set()
        self._observer = Observer()
        self._observer.start()

    def watch(self, folders: Iterable[Path]) -> None:
        for folder in folders:
            if folder not in self._watched and len(self._watched) < _MOST_FOLDERS:
                self._watched.add(folder)
                with suppress(OSError):
                    self._observer.schedule(self, str(folder), event_filter=_NAME_EVENTS)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        self._changed.set()

    def take_change(self) -> bool:
        changed = self._changed.is_set()
        if changed:
            self._changed.clear()
        return changed

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()
