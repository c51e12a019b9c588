"""Tell `node{01..16}:/data/log` from a local path, and spell out its hosts."""

import os
import posixpath
import re
from typing import NamedTuple

from ...base.errors import InputError
from ...base.phrases import Phrase

MOST_HOSTS = 1024
_ADDRESS = re.compile(r"((?:\[[^\]/]*\]|[^:/\\\[])+):(.*)", re.DOTALL)
_URL = re.compile(r"([a-zA-Z][a-zA-Z0-9+]*)://([^/]*)(.*)", re.DOTALL)
_DRIVE = re.compile(r"[a-zA-Z]:" if os.name == "nt" else r"[a-zA-Z]:\\|[A-Z]:/")
_NUMBER_LIST = re.compile(r"[\[{]([0-9,-]+)[\]}]")
_HOST = re.compile(r"(?:\w[\w.+@-]*@)?(?:\w[\w.+-]*|\[[0-9a-fA-F:.]+(?:%\w+)?\])(?::[0-9]{1,5})?")
"""OpenSSH hands the name to a shell when the user's config has a ProxyCommand, so it must be plain."""


class Address(NamedTuple):
    host: str
    """As typed: `[user@]name[:port]`."""
    path: str
    """Absolute, or from the home folder."""

    def __str__(self) -> str:
        return f"{self.host}:{self.path}"


def is_address(text: str) -> bool:
    if not _ADDRESS.match(text) or _DRIVE.match(text):
        return False
    return not os.path.lexists(text.partition("/")[0])


def parse_addresses(text: str) -> list[Address]:
    """The hosts and path in a text for which `is_address` holds."""
    if url := _URL.fullmatch(text):
        if url[1] != "ssh":
            raise InputError(Phrase("{path} is a URL: download it first, or pipe it in", path=text))
        hosts, path = url[2], re.sub(r"^/~", "~", url[3])
    else:
        hosts, path = _ADDRESS.findall(text)[0]
    path = posixpath.normpath(re.sub(r"^~(?:/+|$)", "", path))
    names = _expand(hosts) or [hosts]
    for name in names:
        if not _HOST.fullmatch(name):
            raise InputError(
                Phrase(
                    "{path}: no such file or folder, and {host} is no host name", path=text, host=repr(name)
                )
            )
    return [Address(name, path) for name in names]


def destination(host: str) -> list[str]:
    """The arguments that name it to ssh."""
    name, port = re.findall(r"^(.*?)(?::([0-9]+))?$", host)[0]
    return [*(("-p", port) if port else ()), "--", re.sub(r"[\[\]]", "", name)]


def _expand(hosts: str) -> list[str]:
    """Spell out the shell's `{01..16}` and `{a,b}`, and Slurm's `gpu[01-04,07],login`."""
    import bracex

    pattern = _NUMBER_LIST.sub(lambda found: _as_braces(found[1]), hosts)
    try:  # The braces make a list of the whole; its last item is empty, and counts towards the limit.
        return [name for name in bracex.expand(f"{{{pattern},}}", limit=MOST_HOSTS + 1) if name]
    except bracex.ExpansionLimitException:
        raise InputError(
            Phrase("{hosts} names over {limit} hosts: use --cluster", hosts=hosts, limit=MOST_HOSTS)
        ) from None


def _as_braces(numbers: str) -> str:
    """`01-04,07` as `{{01..04},07}`."""
    items = re.sub(r"([0-9]+)-([0-9]+)", r"{\1..\2}", numbers)
    return f"{{{items}}}" if "," in items else items
