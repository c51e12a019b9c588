"""Process-wide settings that make a big run open sooner. A library must not touch these; a command may."""

import gc
import os
import sys
from contextlib import suppress

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def tune_process() -> None:
    # We use no linear algebra, and starting OpenBLAS's threads delays every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000, 20, 100)
    if sys.platform == "linux":
        import ctypes

        # glibc would hand each block's temporary arrays back to the kernel, and fault them in again.
        with suppress(AttributeError, OSError):
            set_option = ctypes.CDLL(None).mallopt
            set_option(_M_MMAP_THRESHOLD, 8 << 20)
            set_option(_M_TRIM_THRESHOLD, 32 << 20)
