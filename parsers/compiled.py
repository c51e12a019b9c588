"""Remember what is slow to compile, by its source, in a form that can be stored between starts."""

import hashlib
import pickle
from collections.abc import Callable
from typing import TypeVar, cast

_Result = TypeVar("_Result")

known: dict[bytes, bytes] = {}
"""Pickles by the digest of their source, the newest last. `base.cache` fills and stores it."""


def compiled(make: Callable[..., _Result], *source: object) -> _Result:
    """`make(*source)`, which must give plain values or a library's objects: our own classes may change.

    Only for knowledge: text from a log or a search must never be stored.
    """
    key = hashlib.blake2b(repr((make.__module__, make.__qualname__, source)).encode()).digest()[:20]
    if key in known:
        return cast(_Result, pickle.loads(known[key]))
    result = make(*source)
    known[key] = pickle.dumps(result)
    return result
