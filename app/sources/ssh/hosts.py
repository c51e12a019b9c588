"""The logs on other hosts, mirrored by a thread and a connection for each."""

import posixpath
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace

from ...base.errors import InputError
from ...base.phrases import Phrase
from ...config.options import Options
from ..archives.files import Files
from ..listing import Listing
from ..local.files import codec_name
from ..local.roots import readable_name
from ..names import is_named_like_log
from ..scratch import Scratch, needing_room
from .link import Link, LinkError
from .syncing import MOST_ROUNDS_HELD, Sample, Syncer

_POLL_SECONDS = 0.5
_IDLE_SHARE = 5
"""A host with so many files that listing them is slow is left alone this many times as long."""
_RETRY_SECONDS = (0.2, 1.0, 2.0, 5.0, 10.0)
_TRIES_WHILE_OPENING = 4
_SLOW_FAILURE_SECONDS = 5.0
_LOGINS_AT_ONCE = 8
"""sshd, on a jump host too, begins to turn logins away when ten are under way."""


class Fleet:
    """What the hosts of a run have in common."""

    def __init__(self) -> None:
        self.logins = threading.Semaphore(_LOGINS_AT_ONCE)
        self._lock = threading.Lock()
        self._samples: dict[Host, Sample] = {}

    def twin_of(self, host: "Host", sample: Sample) -> "Host | None":
        """A host that is already fetching these very files, from a disk that both have mounted."""
        with self._lock:
            for other, theirs in self._samples.items():
                if other is not host and _same_disk(sample, theirs):
                    self._samples.pop(host, None)
                    return other
            self._samples[host] = sample
        return None


def _same_disk(one: Sample, other: Sample) -> bool:
    """Either may have looked a little later. Nodes made from one image can share a file, but hardly a log."""
    fewer, more = sorted((one, other), key=len)
    for name, (inode, head) in fewer.items():
        their_inode, their_head = more.get(name, (None, b""))
        if inode != their_inode or not (head.startswith(their_head) or their_head.startswith(head)):
            return False
    written = [name for name in fewer if fewer[name][1] and more[name][1]]
    return any(
        len(fewer) == len(more) or is_named_like_log(readable_name(posixpath.basename(name)))
        for name in written
    )


class Host:
    def __init__(
        self, name: str, paths: Sequence[str], options: Options, scratch: Scratch, fleet: Fleet
    ) -> None:
        self.name = name
        self.twin: Host | None = None
        """The host through which these logs are read instead."""
        self.shares_disk = False
        self._roots = tuple(f"{name}:{path}" for path in paths)
        self._options, self._scratch, self._fleet = options, scratch, fleet
        self._folder = scratch.new_folder()
        self._syncer = Syncer(paths, self._folder, codec_name(options.encoding))
        self._files: tuple[Mapping[str, bool], Files] | None = None
        self._previews: Listing | None = None
        self._link: Link | None = None
        self._problem: str | None = None
        self._error: Exception | None = None
        self._mirrored = self._given_up = self._is_own_disk = False
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"ssh {name}", daemon=True)
        self._thread.start()

    def begin_closing(self) -> None:
        self._stop.set()
        if link := self._link:
            link.cut()

    def close(self) -> None:
        self.begin_closing()
        self._thread.join()
        if self._files:
            self._files[1].close()

    @property
    def awaits_logs(self) -> bool:
        return self._mirrored and "folder" in self._syncer.kinds.values()

    def refresh(self, following: bool) -> Listing:
        if self._error:
            raise self._error
        if link := self._link:
            link.cut_if_silent()
        mirrored, given_up, problem = self._mirrored, self._given_up, self._problem
        if self.twin:
            return Listing(roots=self._roots)
        if mirrored:
            listing = self._mirrored_listing(following)
        elif given_up:
            listing = Listing()
        else:
            done, total = self._syncer.share_done
            listing = Listing(fetching=True, fetched=done / max(1, total), previews=self._preview().files)
        warnings, gaps = ((problem,), (self.name,)) if problem else ((), ())
        return replace(
            listing,
            warnings=(*warnings, *listing.warnings),
            gaps=(*gaps, *listing.gaps),
            roots=self._roots,
        )

    def _preview(self) -> Listing:
        if self._previews is None and self._syncer.has_previews:
            roots = self._syncer.roots_in(self._syncer.previews_folder)
            with closing(Files(roots, self._options, self._scratch, required=False)) as files:
                self._previews = files.refresh(following=False)
        return self._previews or Listing()

    def _mirrored_listing(self, following: bool) -> Listing:
        syncer = self._syncer
        with syncer.lock:
            shape = {path: kind == "file" for path, kind in syncer.kinds.items()}
            if self._files is None or self._files[0] != shape:
                if self._files:
                    self._files[1].close()
                roots = syncer.roots_in(syncer.files_folder)
                self._files = shape, Files(roots, self._options, self._scratch, required=False)
            listing = self._files[1].refresh(following)
        remarks = syncer.remarks
        unread = {f"{self.name}:{path}": reason for path, reason in remarks.unread.items()}
        return replace(
            listing,
            skipped=(*listing.skipped, *remarks.skipped),
            warnings=(
                *(
                    Phrase("{name} was not read: {reason}", name=name, reason=why)
                    for name, why in unread.items()
                ),
                *(each for each in listing.warnings if str(self._folder) not in each),
            ),
            gaps=(*unread, *listing.gaps),
            previews=self._preview().files if listing.fetching else (),
        )

    def _run(self) -> None:
        try:
            with needing_room():
                self._keep_connected()
        except OSError as error:
            self._error = InputError(Phrase("{name} was not read: {reason}", name=self.name, reason=error))
        except (
            Exception
        ) as error:  # Raised again on the thread that reads, which would otherwise wait for ever.
            self._error = error

    def _keep_connected(self) -> None:
        failures, reached = 0, False
        while not self._stop.is_set() and not self.twin:
            began, progress = time.monotonic(), self._syncer.share_done[0]
            try:
                with closing(self._connect()) as link:
                    reached = True
                    self._tail(link)
            except LinkError as error:
                made_headway = self._syncer.share_done[0] != progress or (
                    self._mirrored and not self._problem
                )
                failures = 1 if made_headway else failures + 1
                self._problem = (
                    Phrase("The link to {host} dropped: {reason}", host=self.name, reason=error.args[0])
                    if reached
                    else Phrase("Cannot reach {host}: {reason}", host=self.name, reason=error.args[0])
                )
                hopeless = not reached and (failures > 1 or time.monotonic() - began > _SLOW_FAILURE_SECONDS)
                self._given_up |= error.refused or hopeless or failures >= _TRIES_WHILE_OPENING
                if error.refused and not reached:
                    return
                self._stop.wait(
                    _RETRY_SECONDS[min(failures, len(_RETRY_SECONDS)) - 1] * (30 if error.refused else 1)
                )

    def _connect(self) -> Link:
        with self._fleet.logins:
            if self._stop.is_set():
                raise LinkError("")
            link = self._link = Link(self.name, self._folder)
            try:
                if self._stop.is_set():
                    link.cut()
                link.greet()
            except LinkError:
                link.close()
                raise
        return link

    def _tail(self, link: Link) -> None:
        rounds = 0
        while not self._stop.is_set() and not self.twin:
            caught_up = self._syncer.sync(
                link, not self._mirrored, None if self._is_own_disk else self._is_twin
            )
            rounds += 1
            if caught_up or self._mirrored or rounds > MOST_ROUNDS_HELD:
                self._problem, self._mirrored = None, True
            rest = max(_POLL_SECONDS, _IDLE_SHARE * self._syncer.listing_seconds)
            self._stop.wait(rest if caught_up else _POLL_SECONDS / 10)

    def _is_twin(self, sample: Sample) -> bool:
        if twin := self._fleet.twin_of(self, sample):
            twin.shares_disk = True
            self.twin = twin
        self._is_own_disk = any(head for _, head in sample.values())
        return twin is not None
