"""Sums the weights of a beam's features, with a cache for each group of templates.

The items of a beam mostly agree on the fields that a group reads, so few sums are new. Those few
are made in stages, so that their waits for memory overlap: `begin` hashes all keys, `find` reads
all buckets, and `finish` adds all rows. The cache never changes a result, so it has no twin.
"""

cimport cython
from libc.stdint cimport uintptr_t
from libc.string cimport memset

from zpar_py.engine.native.features cimport MAX_ATOMS, NONE, Signature, keeps, sign
from zpar_py.engine.native.kernels cimport LANES, add_row, prefetch
from zpar_py.engine.native.memory cimport allocate
from zpar_py.engine.native.weights cimport DENSE, Bucket, Entry, entry_of, find_rows, home, shape_of, start_of

from zpar_py.data import hashing

cdef uint64_t GOLDEN = hashing.GOLDEN

cdef enum:
    AHEAD = 8  # tokens whose own features are looked up together
    MAX_KEYS = 256  # in flight at a time


cdef struct CacheCursor:  # the cache and its next free places, where the compiler can keep them at hand
    Cached* cache
    int shift
    Signature signature
    Py_ssize_t width
    int32_t* fresh
    Miss* miss


@cython.final
cdef class Scorer:
    def __init__(self, System system, Extractor extractor, Table table, int max_items):
        self.system, self.extractor, self.table = system, extractor, table
        self.dropout = Dropout(1, 0)
        self.memory = memory = []
        self.n_rows = extractor.n_roots + 1
        self.n_labelled = extractor.n_labelled + 1
        self.rows = <int32_t**>allocate(memory, max_items * self.n_rows * sizeof(int32_t*))
        self.penalties = <int32_t*>allocate(memory, (table.width + LANES) * sizeof(int32_t))
        for item in range(max_items):
            self.rows[item * self.n_rows] = self.penalties

        cdef size_t width = sum([extractor.groups[g].width for g in range(extractor.n_groups)])
        cdef size_t one_step = (max_items + AHEAD) * width
        cdef size_t capacity = max(one_step, <size_t>1 << 15)
        # A damaged model could give a narrow group a wide row; the last term makes that harmless.
        self.sums = <int32_t*>allocate(
            memory, (capacity + one_step + table.width + LANES) * sizeof(int32_t)
        )
        self.next_sums, self.last_sums = self.sums, self.sums + capacity
        bits = min(int(16 * (max_items + AHEAD) * extractor.n_groups).bit_length(), 16)
        self.cache = <Cached*>allocate(memory, sizeof(Cached) << bits)
        self.cache_shift = 64 - bits

        cdef size_t n_keys = MAX_KEYS + extractor.max_features
        cdef size_t n_misses = max_items * extractor.n_groups + AHEAD + 1
        self.misses = <Miss*>allocate(memory, n_misses * sizeof(Miss))
        self.first_miss = <Miss**>allocate(memory, (extractor.n_groups + 1) * sizeof(Miss*))
        self.parts = <Part*>allocate(memory, n_misses * sizeof(Part))
        self.states_ahead = <int64_t*>allocate(memory, AHEAD * system.n_fields * sizeof(int64_t))
        self.terms = <uint64_t*>allocate(memory, (n_keys * MAX_ATOMS + 1) * sizeof(uint64_t))
        self.keys = <uint64_t*>allocate(memory, n_keys * sizeof(uint64_t))
        self.targets = <int32_t**>allocate(memory, n_keys * sizeof(int32_t*))
        self.found = <Row*>allocate(memory, n_keys * sizeof(Row))
        self.sparse_hits = <Hit*>allocate(memory, n_keys * sizeof(Hit))
        self.dense_hits = <Hit*>allocate(memory, n_keys * sizeof(Hit))

    cdef void forget(self) noexcept nogil:
        """Empty the cache. Signatures include the generation, so the old ones stop matching."""
        self.generation = (self.generation ^ (self.generation >> 31)) * GOLDEN + GOLDEN
        self.next_sums = self.sums

    cdef void begin(self, const int64_t* states, int n_items) noexcept nogil:
        """Point `rows` at the sums of each state. They hold from `finish` until the next call."""
        cdef Group* group
        cdef CacheCursor cursor
        cdef Miss* miss
        cdef Part* part = self.parts
        cdef Py_ssize_t n_fields = self.system.n_fields, n_rows = self.n_rows, number, item
        if self.next_sums > self.last_sums:
            self.forget()
        self.first_miss[0] = self.misses
        for number in range(self.extractor.n_groups):
            group = &self.extractor.groups[number]
            cursor = open_cursor(self, group, self.first_miss[number])
            if group.parent == NONE:
                for item in range(n_items):
                    self.rows[item * n_rows + 1 + number] = sums_of(
                        &cursor, states + item * n_fields
                    )
            else:  # wanted only where the parent's sums are new
                miss = self.first_miss[group.parent]
                while miss < self.first_miss[group.parent + 1]:
                    part[0] = Part(sums_of(&cursor, miss.state), miss.sums, group.width)
                    part += 1
                    miss += 1
            self.first_miss[number + 1] = cursor.miss
            if cursor.miss > self.first_miss[number]:
                self.request(group, self.first_miss[number], cursor.miss)
                if group.single_token:
                    self.look_ahead(group, self.first_miss[number].state, cursor.miss)
        self.last_part = part

    cdef void finish(self) noexcept nogil:
        cdef Part* part = self.last_part
        self.add_pooled()
        while part > self.parts:
            part -= 1
            add_row(part.whole, part.sums, part.width)

    cdef void look_ahead(self, Group* group, const int64_t* state, Miss* misses) noexcept nogil:
        """Request the group's sums for the tokens that follow, too."""
        cdef CacheCursor cursor = open_cursor(self, group, misses)
        cdef int64_t* ahead = self.states_ahead
        cdef int64_t field = group.signature.fields[0], token
        for token in range(state[field] + 1, min(state[field] + 1 + AHEAD, self.system.n_tokens)):
            ahead[field] = token
            sums_of(&cursor, ahead)
            ahead += self.system.n_fields
        self.request(group, misses, cursor.miss)

    cdef inline void request(self, Group* group, const Miss* miss, const Miss* stop) noexcept nogil:
        """Clear the new rows of some misses, hash their features, and start to fetch buckets."""
        cdef const Bucket* buckets = self.table.buckets
        cdef uint64_t n_buckets = self.table.n_buckets
        cdef uint64_t* keys = self.keys
        cdef int32_t** targets = self.targets
        cdef int32_t* sums
        cdef Py_ssize_t size = (stop - miss) * group.width, n_keys, n_new, i
        memset(self.next_sums, 0, size * sizeof(int32_t))
        self.next_sums += size
        while miss < stop:
            if self.n_keys >= MAX_KEYS:
                self.find()
                self.add_pooled()
            n_keys, sums = self.n_keys, miss.sums
            n_new = self.extractor.extract(
                group, self.system, miss.state, self.terms, keys + n_keys
            )
            for i in range(n_keys, n_keys + n_new):
                prefetch(&buckets[home(keys[i], n_buckets)])
                targets[i] = sums
            self.n_keys = n_keys + n_new
            miss += 1

    cdef void find(self) noexcept nogil:
        """Look up every requested feature. Add the single weights, and start to fetch the rest."""
        cdef Row* found = self.found
        cdef int32_t** targets = self.targets
        cdef Hit* pooled = self.sparse_hits
        cdef Py_ssize_t n_keys = self.n_keys, i
        cdef Entry entry
        cdef Row row
        if self.dropout.floor:
            for i in range(n_keys):
                self.keys[i] &= -<uint64_t>keeps(self.dropout, self.keys[i])
        find_rows(found, self.table.buckets, self.table.n_buckets, self.keys, n_keys)
        self.n_keys = 0
        if not self.table.has_pooled_rows():
            for i in range(n_keys):
                entry = entry_of(found[i])
                targets[i][entry.action] += entry.weight
            return
        for i in range(n_keys):
            row = found[i]
            pooled.row, pooled.sums = row, targets[i]
            pooled += row & 1
            entry = entry_of(row & (row & 1) - 1)
            targets[i][entry.action] += entry.weight
        self.fetch_pooled(pooled - self.sparse_hits)

    cdef inline void fetch_pooled(self, Py_ssize_t n_hits) noexcept nogil:
        """Sort the hits, which are all listed as sparse until here, and ask for their rows."""
        cdef const int32_t* pool = self.table.pool
        cdef Hit* sparse = self.sparse_hits
        cdef Hit* dense = self.dense_hits
        cdef Hit hit
        cdef Py_ssize_t i, j, is_dense
        for i in range(n_hits):
            hit.row, hit.sums = self.sparse_hits[i].row, self.sparse_hits[i].sums
            prefetch(pool + start_of(hit.row))
            sparse[0] = dense[0] = hit
            is_dense = (shape_of(hit.row) + 1) // (DENSE + 1)  # compilers would branch on ==
            sparse, dense = sparse + 1 - is_dense, dense + is_dense
        self.n_sparse, self.n_dense = sparse - self.sparse_hits, dense - self.dense_hits
        for i in range(self.n_dense):
            for j in range(16, self.table.width, 16):
                prefetch(pool + start_of(self.dense_hits[i].row) + j)

    cdef inline void add_pooled(self) noexcept nogil:
        cdef const int32_t* pool = self.table.pool
        cdef const Entry* entries
        cdef Hit hit
        cdef Py_ssize_t i, j
        for i in range(self.n_sparse):
            hit = self.sparse_hits[i]
            entries = <const Entry*>(pool + start_of(hit.row))
            for j in range(0, 2 << shape_of(hit.row), 2):
                hit.sums[entries[j].action] += entries[j].weight
                hit.sums[entries[j + 1].action] += entries[j + 1].weight
        for i in range(self.n_dense):
            hit = self.dense_hits[i]
            add_row(hit.sums, pool + start_of(hit.row), self.table.width)


cdef inline CacheCursor open_cursor(Scorer scorer, const Group* group, Miss* miss) noexcept nogil:
    cdef Signature signature = group.signature
    signature.seed += scorer.generation
    return CacheCursor(scorer.cache, scorer.cache_shift, signature, group.width, scorer.next_sums, miss)


cdef inline int32_t* sums_of(CacheCursor* cursor, const int64_t* state) noexcept nogil:
    """The group's row for `state`. If it is not in the cache, a new one is listed as a miss."""
    cdef uint64_t signature = sign(&cursor.signature, state)
    cdef Cached* cached = &cursor.cache[signature >> cursor.shift]
    cdef uintptr_t is_new = cached.signature != signature
    cdef int32_t* sums = <int32_t*>(
        (<uintptr_t>cursor.fresh & -is_new) | (<uintptr_t>cached.sums & is_new - 1)
    )
    cached[0] = Cached(signature, sums)
    cursor.miss[0] = Miss(state, sums)
    cursor.miss += is_new
    cursor.fresh += cursor.width & -is_new
    return sums
