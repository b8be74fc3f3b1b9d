from libc.stdint cimport int32_t, int64_t, uint64_t

from zpar_py.engine.native.system cimport System

cdef enum:
    NONE = -1
    MAX_ATOMS = 6
    MAX_SPAN = 16


cdef struct Atom:
    int32_t field
    int32_t offset
    int32_t column
    uint64_t factor


cdef struct Template:
    uint64_t seed
    uint64_t absent  # what the sum comes to when every atom is NONE
    int32_t atoms[MAX_ATOMS]  # counted from 1 within the group; 0 pads
    uint64_t moves
    bint by_action
    bint by_move


cdef struct Signature:  # the fields that tell two states apart, and a hash factor for each
    uint64_t seed
    int n_fields
    int32_t* fields
    uint64_t* factors


cdef struct Group:
    Signature signature
    int n_values  # the first atoms read a field alone; the rest read a column
    int n_atoms
    Atom* atoms
    int n_templates
    Template* templates
    Atom joined  # with all its templates; the factor is 0 if nothing is
    int span_start  # NONE without a span
    int span_stop
    int parent  # a group whose sums include these, or NONE
    int width  # of its row of summed weights
    bint single_token  # it reads around one position, and nothing else


cdef struct Dropout:
    uint64_t salt
    uint64_t floor


cdef class Extractor:
    cdef readonly object plan
    cdef list memory
    cdef int n_fields
    cdef int n_columns
    cdef int n_moves
    cdef int n_actions
    cdef int32_t* move_of
    cdef int n_groups
    cdef int n_roots  # the groups without a parent, which come first
    cdef int n_labelled  # of those
    cdef Group* groups
    cdef Signature signature
    cdef int max_features

    cdef Signature make_signature(self, fields, int number) except *
    cdef void fill_group(self, Group* group, source, int number) except *
    cdef int extract(
        self, Group* group, System system, const int64_t* state, uint64_t* terms, uint64_t* keys
    ) noexcept nogil


cdef inline uint64_t sign(const Signature* signature, const int64_t* state) noexcept nogil:
    cdef uint64_t total = signature.seed
    cdef Py_ssize_t i
    for i in range(signature.n_fields):
        total += <uint64_t>state[signature.fields[i]] * signature.factors[i]
    return total


cdef inline bint keeps(Dropout dropout, uint64_t key) noexcept nogil:
    return key * dropout.salt > dropout.floor
