"""Rows of summed weights, found by a 64-bit signature. A cache that is full is emptied whole."""

from libc.stdint cimport int32_t, uint64_t

from zpar_py.engine.native.kernels cimport Miss


cdef struct Cached:
    uint64_t signature
    Py_ssize_t sums


cdef struct Cache:
    Cached* entries
    int shift  # from a signature to its entry
    uint64_t generation  # part of every signature, so that changing it empties the cache
    Py_ssize_t first, next, last  # rows: where they begin, the next free one, and when to empty


cdef struct Cursor:  # a cache and its next free places, where the compiler can keep them at hand
    Cached* entries
    int shift
    Py_ssize_t width
    Py_ssize_t fresh
    Miss* miss


cdef inline Py_ssize_t sums_of(
    Cursor* cursor, uint64_t signature, int32_t item, int32_t token
) noexcept nogil:
    """Where the sums with a signature are. If they are not in the cache, a miss is listed."""
    cdef Cached* cached = &cursor.entries[signature >> cursor.shift]
    cdef Py_ssize_t is_new = -<Py_ssize_t>(cached.signature != signature)  # all ones, or 0
    cdef Py_ssize_t sums = cached.sums ^ (cached.sums ^ cursor.fresh) & is_new
    cached[0] = Cached(signature, sums)
    cursor.miss[0] = Miss(item, token, <int32_t>sums)
    cursor.miss -= is_new
    cursor.fresh += cursor.width & is_new
    return sums
