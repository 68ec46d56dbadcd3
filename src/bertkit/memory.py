"""Tell glibc's allocator when to keep freed memory, and when to hand it back."""

import ctypes
import platform
import time
from functools import cache

_SECONDS_BETWEEN_RELEASES = 3.0  # each makes the next pass fault its tensors in again
_last_release = time.monotonic()


@cache
def reuse_freed_memory() -> None:
    """glibc returns large blocks to the system at once, so each pass would fault its tensors in again."""
    if libc := _glibc():
        trim_threshold, mmap_threshold = -1, -3  # mallopt's parameter numbers
        libc.mallopt(mmap_threshold, 32 << 20)
        libc.mallopt(trim_threshold, 1 << 30)


def release_freed_memory() -> None:
    """Tensors of ever new sizes leave holes in the heap, which count as used until they are handed back.

    Call it between pieces of work, however small: it keeps its own pace.
    """
    global _last_release
    if time.monotonic() - _last_release >= _SECONDS_BETWEEN_RELEASES and (libc := _glibc()):
        libc.malloc_trim(0)
        _last_release = time.monotonic()


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
