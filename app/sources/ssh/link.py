"""One connection through the user's OpenSSH client, to a plain `sh` that lists and reads files for us."""

import os
import re
import secrets
import subprocess
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from ...base.phrases import Phrase
from .addresses import destination

_SETTINGS = (
    "ConnectTimeout=15",
    "ServerAliveInterval=5",
    "ServerAliveCountMax=3",
    "Compression=yes",
    "ClearAllForwardings=yes",
    "RemoteCommand=none",
)
_SILENCE_SECONDS = 120
"""Keep-alives notice a dead network. This is for a host whose file system hangs."""
_READ_BYTES = 1 << 20
_REFUSALS = re.compile(r"Permission denied \(|Host key verification failed|Too many authentication failures")

# Every path in a listing starts with `.//./`, which no file name can hold, so names may hold anything else.
_FUNCTIONS = r"""
LC_ALL=C TZ=UTC0; export LC_ALL TZ
unset QUOTING_STYLE TIME_STYLE BLOCK_SIZE LS_BLOCK_SIZE BLOCKSIZE CLICOLOR_FORCE
reply() { { errors=$("$@" 2>&1 >&3 </dev/null); } 3>&1; printf %s "$mark" "$errors" "$mark"; }
kind() { if [ -d "$1" ]; then printf folder; elif [ -f "$1" ]; then printf file; fi; }
files() { cd "$1" && find -L .//. -name '.?*' -prune -o -type f -exec ls -dilnL {} +; }
links() { cd "$1" && find .//. -name '.?*' -prune -o -type l -print; }
family() { cd "$1" && ls -dilnL .//./"$2" .//./"$2"[._~-]* .//./"$3"; }
has_inode() { set -- "$2" "$(ls -diL "$1")"; case " $2" in *" $1 "*) ;; *) return 1 ;; esac; }
part() { { { [ -z "$4" ] || has_inode "$1" "$4"; } && tail -c "+$2" | head -c "$3"; } <"$1"; }
"""

Request = tuple[str | bytes | int, ...]
"""One of those functions and its arguments, which are only ever quoted data."""


class LinkError(Exception):
    """The message says why, in ssh's words if it had any."""

    @property
    def refused(self) -> bool:
        """Trying again would not help, and could get the user locked out."""
        return bool(_REFUSALS.search(str(self)))


class Link:
    """One thread makes requests; any may call `cut` and `cut_if_silent`."""

    def __init__(self, host: str, folder: Path) -> None:
        self.errors = ""
        """What the last reply wrote to its standard error."""
        self._complaints = folder / "ssh-errors"
        self._mark = secrets.token_hex(16).encode()
        self._buffer = b""
        self._waiting_since: float | None = None
        self._reason: str | None = None
        options = [word for setting in _SETTINGS for word in ("-o", setting)]
        with self._complaints.open("wb") as complaints:
            try:
                self._process = subprocess.Popen(
                    ["ssh", "-T", "-x", *options, *destination(host), "sh"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=complaints,
                )
            except OSError as error:
                raise LinkError(Phrase("cannot run ssh: {reason}", reason=error.strerror)) from error
        self._input, self._output = (
            cast(IO[bytes], self._process.stdin),
            cast(IO[bytes], self._process.stdout),
        )

    def greet(self) -> None:
        """Waits for the login, and passes over whatever the user's shell prints as it starts."""
        # In two halves, so that a log of the commands run on the host cannot hold the mark.
        self._write(b"mark=%s''%s" % (self._mark[:16], self._mark[16:]) + _FUNCTIONS.encode())
        self.ask(("true",))

    def ask(self, request: Request) -> bytes:
        self.send([request])
        return b"".join(self.reply())

    def send(self, requests: Iterable[Request]) -> None:
        # The shell reads up to the brace before it answers, so neither side waits on a full pipe.
        lines = (b"reply " + b" ".join(map(_quote, request)) + b"\n" for request in requests)
        self._write(b"{ :\n" + b"".join(lines) + b"}\n")

    def reply(self) -> Iterator[bytes]:
        """The output of the next request that was sent. Read all of it."""
        yield from self._until_mark()
        self.errors = b"".join(self._until_mark()).decode(errors="replace")

    def cut(self) -> None:
        self._process.terminate()

    def cut_if_silent(self) -> None:
        since = self._waiting_since
        if since is not None and time.monotonic() - since > _SILENCE_SECONDS:
            self._reason = Phrase("no answer for {seconds} seconds", seconds=_SILENCE_SECONDS)
            self.cut()

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError):
            self._input.close()
        self._output.close()
        self._process.wait()

    def _write(self, data: bytes) -> None:
        try:
            self._input.write(data)
            self._input.flush()
        except OSError as error:
            raise self._failure() from error

    def _until_mark(self) -> Iterator[bytes]:
        while (at := self._buffer.find(self._mark)) < 0:
            sure, self._buffer = self._buffer[: -len(self._mark)], self._buffer[-len(self._mark) :]
            yield sure
            self._waiting_since = time.monotonic()
            more = os.read(self._output.fileno(), _READ_BYTES)
            self._waiting_since = None
            if not more:
                raise self._failure()
            self._buffer += more
        last, self._buffer = self._buffer[:at], self._buffer[at + len(self._mark) :]
        yield last

    def _failure(self) -> LinkError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(2)
        lines = self._complaints.read_text("utf-8", "replace").splitlines()
        said = [line for line in lines if line.strip() and not line.startswith(("Warning: Perm", "debug"))]
        telling = [line for line in said if _REFUSALS.search(line)] or said
        if self._reason or not telling:
            return LinkError(self._reason or Phrase("the connection was closed"))
        return LinkError(telling[-1].removeprefix("ssh: ").strip().rstrip(".")[:300])


def _quote(word: str | bytes | int) -> bytes:
    raw = word if isinstance(word, bytes) else str(word).encode()
    return b"'" + raw.replace(b"'", b"'\\''") + b"'"
