"""Tell `node{01..16}:/data/log` from a local path, and spell out its hosts."""

import itertools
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
_GROUP = re.compile(r"\{([^{}]*)\}|\[([0-9,-]+)\]")
_LIST_ITEM = re.compile(r"(?:\{[^{}]*\}|\[[^\]]*\]|[^,])+")
_RANGE = re.compile(r"([0-9]{1,9})(?:(?:\.\.|-)([0-9]{1,9}))")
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
    """Of a text for which `is_address` holds."""
    if url := _URL.fullmatch(text):
        if url[1] != "ssh":
            raise InputError(Phrase("{path} is a URL: download it first, or pipe it in", path=text))
        hosts, path = url[2], re.sub(r"^/~", "~", url[3])
    else:
        hosts, path = _ADDRESS.findall(text)[0]
    path = posixpath.normpath(re.sub(r"^~(?:/+|$)", "", path))
    names = [name for item in _LIST_ITEM.findall(hosts) for name in _expand(item)] or [hosts]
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


def _expand(pattern: str) -> list[str]:
    """The shell's `{01..16}` and `{a,b}`, and Slurm's `[01-04,07]`."""
    names, end = [""], 0
    for group in _GROUP.finditer(pattern):
        choices = (choice for item in (group[1] or group[2] or "").split(",") for choice in _choices(item))
        between, end = pattern[end : group.start()], group.end()
        longer = itertools.product(names, itertools.islice(choices, MOST_HOSTS + 1))
        names = [name + between + choice for name, choice in itertools.islice(longer, MOST_HOSTS + 1)]
        if len(names) > MOST_HOSTS:
            raise InputError(
                Phrase("{hosts} names over {limit} hosts: use --cluster", hosts=pattern, limit=MOST_HOSTS)
            )
    return [name + pattern[end:] for name in names]


def _choices(item: str) -> list[str]:
    found = _RANGE.fullmatch(item)
    if not found:
        return [item]
    first, last = sorted(map(int, found.groups()))
    width = max((len(end) for end in found.groups() if end.startswith("0")), default=0)
    return [str(number).zfill(width) for number in range(first, last + 1)[: MOST_HOSTS + 1]]
