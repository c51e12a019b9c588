"""Find user names, host names and addresses, and give each a stand-in that stays the same."""

import ipaddress
import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal

from .shapes import Secret

Kind = Literal["user", "host", "address"]

_NAME = r"([A-Za-z][\w.-]{0,100}+)"
_IS = r"""\\?["']? {0,40}[=:] {0,4}\\?["']?"""
_USERS = re.compile(
    rf"(?:/home\d?|/[Uu]sers|\\Users\\?)[/\\](?:users/)?([\w.-]{{1,100}}+)"
    rf"|(?:\b|_)(?:USER|LOGNAME|USERNAME|[Uu]ser_?name){_IS}{_NAME}|\buser[=:] ?['\"]?{_NAME}"
    rf"|://{_NAME}(?::[^\s@/]{{0,200}}+)?@|(?<![\w.:-]){_NAME}@[\w.-]{{1,100}}+:[~/]"
)
_HOSTS = re.compile(
    rf"(?:\b|_)(?:(?i:host_?name|host|node_?name|master_addr)|MASTER|master){_IS}(?:\w+://)?{_NAME}"
    rf"|://(?:[^\s@/]{{0,300}}+@)?{_NAME}|@{_NAME}:[~/]|\[{_NAME}:\d{{2,8}}[]:]"
    rf"|(?<![\w.-]){_NAME}:\d+:\d+ \[\d+\] |(?:\bon (?:node|host) |\d ON |srun: error: ){_NAME}"
    r"|(?:Running on machine|Local host): +([\w.-]+)|\b(?:HOSTNAME|on node)[= ]([0-9a-f]{12})\b"
)
_HOST_LISTS = re.compile(
    rf"(?i:endpoints?|nodelist|_ips|\bips|\bhosts|trainers|servers|_list){_IS}"
    r"\[?'?([\w.:,\[\]' -]{1,100000}+)"
)
_LISTED_HOST = re.compile(r"(?<![\w.-])([A-Za-z][\w.-]*+)(\[[\d,-]+\]|:\d)?")
_ADDRESSES = re.compile(
    r"(?<![\w.])(?<!==)(?<![Vv]ersion )(?<![Vv]ersion: )(?:\d{1,3}\.){3}\d{1,3}(?!\w|\.\d)"
    r"|(?<![\w:])(?:[0-9A-Fa-f]{0,4}:){2,7}[0-9A-Fa-f]{1,4}(?![\w:]|\.\d)"
    r"|(?<![\w.+-])[\w.+-]{1,64}+@[A-Za-z][\w-]{0,62}+(?:\.[A-Za-z][\w-]{0,62}+)++(?!:[~/])"
)
_MAC = re.compile(r"(?:[0-9a-f]{2}:){5}[0-9a-f]{2}")
_PIECE = re.compile(r"[^\W_]+")
_MOST_PIECES = 16
_ANONYMOUS = frozenset(
    "root user users admin ubuntu work paddle aistudio trainer worker train test data shared git "  # noqa: SIM905
    "localhost none null true false unknown host node master rank python self args os etcd "
    "anaconda3 miniconda3".split()
)
"""These name nobody, and masking them would mask ordinary words."""
_PUBLIC_SITES = (
    "github.com", "githubusercontent.com", "paddlepaddle.org.cn", "pytorch.org", "nvidia.com", "python.org",
    "huggingface.co", "open-mpi.org", "readthedocs.io", "schedmd.com", "stackoverflow.com", "numpy.org",
    "paddlepaddle.org", "pypa.io", "pyyaml.org", "wandb.ai",
)  # fmt: skip
_SOURCE_FILE = re.compile(r".*\.(?:py|cc|cpp|cu|cuh|c|h|hpp|go|so)")


class Identities:
    def __init__(self) -> None:
        self._kinds: dict[str, Kind] = {}
        self._first_pieces: set[str] = set()
        self._stand_ins: dict[str, str] = {}
        self._counts: Counter[Kind] = Counter()

    def add(self, name: str, kind: Kind) -> None:
        name = name.lower().strip("._-")
        first = _PIECE.match(name)
        if not first or len(name) < 2 or name in _ANONYMOUS or name.replace(".", "").isdigit():
            return
        if kind == "host" and (f".{name}".endswith(_PUBLIC_SITES) or _SOURCE_FILE.fullmatch(name)):
            return
        if kind == "host" and re.fullmatch(r"(?:rank|default|cuda|gpu|cpu)|(?:rank|default)\d+", name):
            return
        self._kinds.setdefault(name, kind)
        self._first_pieces.add(first[0])
        short = name.partition(".")[0]
        if kind == "host" and short != name and not short.isalpha():
            self.add(short, kind)

    def learn(self, text: str) -> None:
        for found in _USERS.finditer(text):
            self.add(found[found.lastindex or 0], "user")
        for found in _HOSTS.finditer(text):
            self.add(found[found.lastindex or 0], "host")
        for found in _HOST_LISTS.finditer(text):
            for host in _LISTED_HOST.finditer(re.split(r"(?<!,) ", found[1])[0]):
                if host[2] and host[2].startswith("["):
                    self.add(host[0].rstrip("]"), "host")
                elif host[2] or "nodelist" in found[0][:8].lower():
                    self.add(host[1], "host")

    def find(self, text: str) -> Iterator[Secret]:
        """The label of each is its kind."""
        for found in _ADDRESSES.finditer(text):
            if _is_telling_address(found[0]):
                yield Secret(*found.span(), "address")
        pieces = list(_PIECE.finditer(text))
        for place, piece in enumerate(pieces):
            if piece[0].lower() in self._first_pieces:
                for last in reversed(pieces[place : place + _MOST_PIECES]):
                    if kind := self._kinds.get(text[piece.start() : last.end()].lower()):
                        is_list = "[" in text[piece.start() : last.end()] and text.startswith("]", last.end())
                        yield Secret(piece.start(), last.end() + is_list, kind)
                        break

    def stand_in(self, name: str, kind: Kind) -> str:
        name = name.lower()
        if kind == "host" and name.partition(".")[0] in self._kinds:
            name = name.partition(".")[0]
        if name not in self._stand_ins:
            self._counts[kind] += 1
            self._stand_ins[name] = f"[{kind}-{self._counts[kind]}]"
        return self._stand_ins[name]


def _is_telling_address(text: str) -> bool:
    if "@" in text or _MAC.fullmatch(text.lower()):
        return True
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return False
    # `add::face` is a valid address, but more likely C++.
    return not (address.is_loopback or address.is_unspecified) and any(each.isdigit() for each in text)
