"""The hash functions that features are made with. Model files depend on every one."""

from __future__ import annotations

import zlib

GOLDEN = 0x9E3779B97F4A7C15  # 2**64 divided by the golden ratio
_MASK = 2**64 - 1


def scramble(number: int) -> int:
    """An odd 64-bit number that looks unrelated to `number`."""
    for _ in range(3):
        number = (number + 1) * GOLDEN & _MASK
        number ^= number >> 29
    return number | 1


def hash_name(name: str) -> int:
    """A number for a label, which fits a field of a state and is never NONE."""
    return hash_text(name) >> 2


def hash_text(text: str) -> int:
    """An odd 64-bit number for a template or an atom."""
    data = text.encode("utf-8", "surrogatepass")
    return scramble(zlib.crc32(data) << 32 | zlib.adler32(data))
