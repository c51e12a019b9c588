"""Make a native symbol readable and comparable: demangled, with no arguments or template parameters."""

import re
from functools import lru_cache

UNKNOWN = "(unknown)"
_BRACKETS = re.compile(r"operator ?(?:\(\)|<<?=?|>>?=?|->)|\(anonymous namespace\)|\{lambda|[<>(){}]")
# Markdown takes `<paddle::Queue>` for a link, and leaves only what was inside.
_LOST_BRACKETS = re.compile(
    r"(?<=::)([A-Z]\w{2,80}?[a-z])(?:paddle|phi|std)::(?:[a-z_]\w{0,40}::){0,6}[A-Z]\w{0,80}"
)
_LONGEST_MANGLED = 4096


def _demangle(name: str) -> str:
    import pycxxfilt

    try:
        return pycxxfilt.demangle(name if name.startswith("_") else f"_{name}") or _leading_names(name)
    except ValueError:
        return _leading_names(name)


def _leading_names(mangled: str) -> str:
    """What can be read of a name that was cut short."""
    start = re.match(r"_?Z[ZNKL]*(St)?", mangled)
    if start is None:
        return mangled
    names, at = ["std"] if start[1] else [], start.end()
    while length := re.match(r"[0-9]{1,3}", mangled[at : at + 3]):
        at += length.end() + int(length[0])
        names.append(mangled[at - int(length[0]) : at])
    return "::".join(filter(None, names)) or mangled


@lru_cache(maxsize=16_384)
def clean_symbol(printed: str) -> str:
    name = printed.strip()
    if name in ("", "??", UNKNOWN, "<unknown function>", "unknown function") or name.startswith("?? "):
        return UNKNOWN
    if re.fullmatch(r"0x[0-9a-f]+", name):
        return UNKNOWN
    if name.startswith("<signal handler"):
        return "<signal handler called>"
    if mangled := re.match(r"(?:_Z|ZN|ZZN)[\w.$]+", name):
        name = (
            _demangle(mangled[0]) if mangled.end() <= _LONGEST_MANGLED else _leading_names(mangled[0][:400])
        )
    name = _collapse(name.replace("[abi:cxx11]", "").replace("'lambda'", "{lambda}"))
    name = re.sub(r"(?: const| &&?| \[clone [^\]]*\])+(?=::|$)", "", name[:600]).strip()
    if re.search(r"(?<![<(])[>)]", re.sub(r"operator\S+|\(anonymous namespace\)", "", name)):
        name = re.split(r"[<(\s]", name)[0]  # Pasting has unbalanced its brackets.
    name = name.replace("(anonymous namespace)", "(anonymous)").replace("operator ", "operator\0")
    return _LOST_BRACKETS.sub(r"\1<>", name.rpartition(" ")[2].replace("\0", " ")) or UNKNOWN


def _collapse(name: str) -> str:
    kept, depth, at = [], 0, 0
    for found in _BRACKETS.finditer(name):
        token = found[0]
        if token in ("<", "(", "{", "{lambda"):
            if depth == 0:
                kept += [name[at : found.start()], {"<": "<>", "{lambda": "{lambda}"}.get(token, "")]
            depth += 1
        elif token in (">", ")", "}") and depth:
            depth -= 1
            at = found.end()
    return "".join(kept) + ("" if depth else name[at:])
