"""The twin of `pack` in `engine/packed.py`."""

from libc.stdint cimport int32_t, uint64_t

from zpar_py.data.native.memory cimport allocate
from zpar_py.engine.native.kernels cimport (
    LIST, SHAPE_BITS, SLOTS, SPILLED, Bucket, Entry, Rows, home, padded
)
from zpar_py.engine.native.rows cimport Row, place_of, shape_for, size_for, with_entry

from zpar_py.engine import packed


def pack(weights, Py_ssize_t n_actions):
    cdef const uint64_t[::1] keys = weights.keys
    cdef const int32_t[::1] sizes = weights.sizes, actions = weights.actions
    cdef const int32_t[::1] values = weights.values
    cdef list scratch = []
    cdef Entry* entries = <Entry*>allocate(scratch, n_actions * sizeof(Entry))
    cdef unsigned char* shapes = <unsigned char*>allocate(scratch, keys.shape[0])
    cdef Rows rows = Rows(NULL, packed.n_homes_for(keys.shape[0]), NULL, padded(n_actions))
    cdef Py_ssize_t starts[SPILLED]
    cdef Py_ssize_t i, j, first = 0, slot = -1, size = 0, shape
    cdef Row row
    starts[:] = [0, 0, 0, 0, 0, 0]
    with nogil:
        for i in range(keys.shape[0]):
            for j in range(sizes[i]):
                entries[j] = Entry(actions[first + j], values[first + j])
            shapes[i] = shape = shape_for(entries, sizes[i], rows.width)
            starts[shape] += size_for(shape, sizes[i], rows.width)
            slot = max(slot + 1, <Py_ssize_t>home(keys[i], rows.n_homes) * SLOTS)
            first += sizes[i]
    for shape in packed.POOL_ORDER:
        starts[shape], size = size, size + starts[shape]

    result = packed.Packed.zeros(rows.n_homes, max(slot, 0) // SLOTS + 1, size)
    cdef uint64_t[:, ::1] buckets = result.buckets
    cdef uint64_t[::1] pool = result.pool
    rows.buckets, rows.pool = <Bucket*>&buckets[0, 0], &pool[0] if size else NULL
    first, slot = 0, -1
    with nogil:
        for i in range(keys.shape[0]):
            shape = shapes[i]
            row = <Row>(starts[shape] << SHAPE_BITS | shape)
            starts[shape] += size_for(shape, sizes[i], rows.width)
            if shape == LIST:
                (<Entry*>place_of(&rows, row))[0] = Entry(sizes[i], sizes[i])
            for j in range(sizes[i]):
                row = with_entry(&rows, row, j, Entry(actions[first + j], values[first + j]))
            first += sizes[i]
            j = home(keys[i], rows.n_homes)
            slot = max(slot + 1, j * SLOTS)
            rows.buckets[slot // SLOTS].keys[slot % SLOTS] = keys[i]
            rows.buckets[slot // SLOTS].rows[slot % SLOTS] = row
            if slot % SLOTS == 0 and slot > j * SLOTS:
                rows.buckets[slot // SLOTS - 1].rows[<int>SLOTS] = SPILLED
    return result
