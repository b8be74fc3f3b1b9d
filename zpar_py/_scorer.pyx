"""Sums the weights of a beam's features, with a cache for each group of templates.

The items of a beam mostly agree on the fields that a group reads, so few sums are new. Those few
are made in stages, all keys, then all buckets, then all rows, so that their waits for memory
overlap. The reference has no twin of this: the cache never changes a result.
"""

cimport cython
from libc.stdint cimport uintptr_t
from libc.string cimport memset

from zpar_py._features cimport MAX_ATOMS, keeps, sign
from zpar_py._kernels cimport LANES, add_row, prefetch
from zpar_py._memory cimport allocate
from zpar_py._weights cimport DENSE, Bucket, Entry, find, home, shape_of, start_of

from zpar_py import templates

cdef uint64_t GOLDEN = templates.GOLDEN

cdef enum:
    AHEAD = 8  # tokens whose own features are looked up together
    MAX_KEYS = 256  # in flight at a time
    SUMS_PER_ITEM = 64  # rows of each group, before the cache starts afresh


@cython.final
cdef class Scorer:
    def __init__(self, System system, Extractor extractor, Table table, int max_items):
        self.system, self.extractor, self.table = system, extractor, table
        self.dropout = Dropout(1, 0)
        self.memory = memory = []
        self.n_rows = extractor.n_groups + 1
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
        bits = int(16 * (max_items + AHEAD) * extractor.n_groups).bit_length()
        self.cache = <Cached*>allocate(memory, sizeof(Cached) << bits)
        self.cache_shift = 64 - bits

        cdef size_t n_keys = MAX_KEYS + extractor.max_features
        self.misses = <Miss*>allocate(memory, (max_items + AHEAD) * sizeof(Miss))
        self.states_ahead = <int64_t*>allocate(memory, AHEAD * system.n_fields * sizeof(int64_t))
        self.terms = <uint64_t*>allocate(memory, (n_keys * MAX_ATOMS + 1) * sizeof(uint64_t))
        self.keys = <uint64_t*>allocate(memory, n_keys * sizeof(uint64_t))
        self.targets = <int32_t**>allocate(memory, n_keys * sizeof(int32_t*))
        self.sparse_hits = <Hit*>allocate(memory, n_keys * sizeof(Hit))
        self.dense_hits = <Hit*>allocate(memory, n_keys * sizeof(Hit))

    cdef void forget(self) noexcept nogil:
        """Empty the cache. Signatures include the generation, so the old ones stop matching."""
        self.generation = (self.generation ^ (self.generation >> 31)) * GOLDEN + GOLDEN
        self.next_sums = self.sums

    cdef void score(self, const int64_t* states, int n_items) noexcept nogil:
        """Point `rows` at the sums of each state. They hold until the next call."""
        cdef Group* group
        cdef int number, n_misses
        if self.next_sums > self.last_sums:
            self.forget()
        for number in range(self.extractor.n_groups):
            group = &self.extractor.groups[number]
            n_misses = self.recall(group, states, n_items, self.rows + 1 + number, self.n_rows)
            if n_misses:
                self.request(group, n_misses)
                if group.single_token:
                    self.look_ahead(group, self.misses[0].state)
        self.flush()

    cdef inline int recall(
        self, Group* group, const int64_t* states, int n_items, int32_t** rows, int stride
    ) noexcept nogil:
        """Find the group's row for each state, or assign one and list it in `misses`."""
        cdef uint64_t generation = self.generation, signature
        cdef int32_t* fresh = self.next_sums
        cdef int32_t* sums
        cdef Miss* miss = self.misses
        cdef Cached* cached
        cdef uintptr_t is_new
        cdef int item
        for item in range(n_items):
            signature = sign(&group.signature, states) + generation
            cached = &self.cache[signature >> self.cache_shift]
            is_new = cached.signature != signature
            sums = <int32_t*>((<uintptr_t>fresh & -is_new) | (<uintptr_t>cached.sums & is_new - 1))
            cached[0] = Cached(signature, sums)
            rows[item * stride] = sums
            miss[0] = Miss(states, sums)
            miss += is_new
            fresh += group.width & -is_new
            states += self.system.n_fields
        memset(self.next_sums, 0, (fresh - self.next_sums) * sizeof(int32_t))
        self.next_sums = fresh
        return <int>(miss - self.misses)

    cdef void look_ahead(self, Group* group, const int64_t* state) noexcept nogil:
        """Request the group's sums for the tokens that follow, too."""
        cdef int32_t* unused
        cdef int field = group.signature.fields[0], i
        cdef int n = <int>min(<int64_t>AHEAD, self.system.n_tokens - 1 - state[field])
        for i in range(n):
            self.states_ahead[i * self.system.n_fields + field] = state[field] + 1 + i
        self.request(group, self.recall(group, self.states_ahead, n, &unused, 0))

    cdef inline void request(self, Group* group, int n_misses) noexcept nogil:
        """Hash the features of the listed misses, and start to fetch their buckets."""
        cdef const Bucket* buckets = self.table.buckets
        cdef uint64_t n_buckets = self.table.n_buckets, key
        cdef uint64_t* keys = self.keys
        cdef int32_t** targets = self.targets
        cdef Dropout dropout = self.dropout
        cdef Miss miss
        cdef int m, i, n_keys, stop
        for m in range(n_misses):
            if self.n_keys >= MAX_KEYS:
                self.flush()
            miss, n_keys = self.misses[m], self.n_keys
            stop = n_keys + self.extractor.extract(
                group, self.system, miss.state, self.terms, keys + n_keys
            )
            for i in range(n_keys, stop):
                key = keys[i]
                prefetch(&buckets[home(key, n_buckets)])
                keys[n_keys], targets[n_keys] = key, miss.sums
                n_keys += keeps(dropout, key)
            self.n_keys = n_keys

    cdef void flush(self) noexcept nogil:
        """Add the weights of every requested feature to its row of sums."""
        cdef const Bucket* buckets = self.table.buckets
        cdef uint64_t n_buckets = self.table.n_buckets
        cdef const int32_t* pool = self.table.pool
        cdef Hit* sparse = self.sparse_hits
        cdef Hit* dense = self.dense_hits
        cdef const Entry* entries
        cdef Hit hit
        cdef int i, j
        for i in range(self.n_keys):
            hit = Hit(find(buckets, n_buckets, self.keys[i]), self.targets[i])
            prefetch(pool + start_of(hit.row))
            sparse[0] = dense[0] = hit
            sparse += (hit.row != 0) & (shape_of(hit.row) != DENSE)
            dense += shape_of(hit.row) == DENSE
        self.n_keys = 0

        for i in range(dense - self.dense_hits):
            for j in range(16, self.table.width, 16):
                prefetch(pool + start_of(self.dense_hits[i].row) + j)
        for i in range(sparse - self.sparse_hits):
            hit = self.sparse_hits[i]
            entries = <const Entry*>(pool + start_of(hit.row))
            for j in range(0, 2 << shape_of(hit.row), 2):
                hit.sums[entries[j].action] += entries[j].weight
                hit.sums[entries[j + 1].action] += entries[j + 1].weight
        for i in range(dense - self.dense_hits):
            hit = self.dense_hits[i]
            add_row(hit.sums, pool + start_of(hit.row), self.table.width)
