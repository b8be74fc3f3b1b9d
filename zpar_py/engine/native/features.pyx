"""From states to the 64-bit hashes of their features: the twin of `reference/features.py`."""

cimport cython
from libc.stdint cimport uint32_t

from zpar_py.engine.native.kernels cimport padded
from zpar_py.engine.native.memory cimport allocate

from zpar_py.data import hashing
from zpar_py.data.hashing import scramble
from zpar_py.engine import templates as language

cdef uint64_t GOLDEN = hashing.GOLDEN
assert (MAX_ATOMS, MAX_SPAN) == (language.MAX_ATOMS, language.MAX_SPAN)

cdef enum:
    USUAL_ATOMS = 3  # few templates have more


@cython.final
cdef class Extractor:
    """A plan, laid out in C structures. It never changes, so threads share it."""

    def __init__(self, plan):
        move_of = plan.layout.move_of()
        self.plan = plan
        self.memory = []
        self.n_fields = plan.layout.n_fields
        self.n_columns = len(plan.columns)
        self.n_moves = len(plan.layout.moves)
        self.n_actions = len(move_of)
        self.move_of = <int32_t*>allocate(self.memory, self.n_actions * sizeof(int32_t))
        for action, move in enumerate(move_of):
            self.move_of[action] = move
        self.n_groups = len(plan.groups)
        self.n_roots = sum([group.parent == NONE for group in plan.groups])
        self.n_labelled = sum([group.labelled for group in plan.groups[: self.n_roots]])
        self.groups = <Group*>allocate(self.memory, self.n_groups * sizeof(Group))
        for number in range(self.n_groups):
            self.fill_group(&self.groups[number], plan.groups[number], number)
        self.signature = self.make_signature(plan.fields, self.n_groups)
        self.max_features = plan.max_features

    cdef Signature make_signature(self, fields, int number) except *:
        cdef Signature signature
        signature.seed = scramble(self.n_fields * (self.n_groups + 1) + number)
        signature.n_fields = len(fields)
        signature.fields = <int32_t*>allocate(self.memory, len(fields) * sizeof(int32_t))
        signature.factors = <uint64_t*>allocate(self.memory, len(fields) * sizeof(uint64_t))
        for i, field in enumerate(fields):
            signature.fields[i] = field
            signature.factors[i] = scramble(number * self.n_fields + field)
        return signature

    cdef void fill_group(self, Group* group, source, int number) except *:
        atoms = sorted({atom for template in source.templates for atom in template.atoms})
        values = [atom for atom in atoms if atom.column == NONE]
        atoms = values + [atom for atom in atoms if atom.column != NONE]
        is_parent = number in [other.parent for other in self.plan.groups]

        group.signature = self.make_signature(source.fields, number)
        group.span_start, group.span_stop = source.span or (NONE, NONE)
        joined = source.templates[0].joined
        group.joined = Atom(joined.field, 0, NONE, joined.factor) if joined else Atom(0, 0, NONE, 0)
        group.parent = source.parent
        group.width = padded(self.n_actions if source.labelled else self.n_moves)
        group.single_token = len(source.fields) == 1 and not (
            values or joined or source.span or is_parent
        )
        group.n_values, group.n_atoms = len(values), len(atoms)
        group.atoms = <Atom*>allocate(self.memory, len(atoms) * sizeof(Atom))
        for i, atom in enumerate(atoms):
            group.atoms[i] = Atom(atom.field, atom.offset, atom.column, atom.factor)
        group.n_templates = len(source.templates)
        group.templates = <Template*>allocate(self.memory, group.n_templates * sizeof(Template))
        for i, template in enumerate(source.templates):
            group.templates[i].seed = template.seed
            factors = [atom.factor for atom in template.atoms]
            group.templates[i].absent = (template.seed + NONE * sum(factors)) % 2**64
            group.templates[i].moves = template.moves
            group.templates[i].by_action = template.by_action
            group.templates[i].by_move = template.by_move
            for j, atom in enumerate(template.atoms):
                group.templates[i].atoms[j] = atoms.index(atom) + 1

    cdef int extract(
        self, Group* group, System system, const int64_t* state, uint64_t* terms, uint64_t* keys
    ) noexcept nogil:
        """Write the group's keys in its templates' order, once for each token of its span.

        `terms` is scratch space for the group's atoms, after a leading 0. Returns the count.
        """
        cdef int n_keys = 0
        cdef int64_t token, stop
        cdef uint64_t joined = <uint64_t>state[group.joined.field] * group.joined.factor
        if group.span_start == NONE:
            read_atoms(group, system, state, NONE, terms)
            return hash_templates(group, terms, joined, keys)
        stop = state[group.span_stop]
        for token in range(max(state[group.span_start], stop - MAX_SPAN, 0), stop):
            read_atoms(group, system, state, token, terms)
            n_keys += hash_templates(group, terms, joined, keys + n_keys)
        return n_keys


cdef inline void read_atoms(
    const Group* group, System system, const int64_t* state, int64_t span_token, uint64_t* terms
) noexcept nogil:
    cdef const Atom* atoms = group.atoms
    cdef const int64_t* columns = system.sentence.columns
    cdef Py_ssize_t stride = system.sentence.stride, n_tokens = system.n_tokens
    cdef Py_ssize_t span_field = system.n_fields, n_values = group.n_values, n_atoms = group.n_atoms
    cdef int64_t position, token, present
    cdef Py_ssize_t i
    for i in range(n_values):
        terms[i + 1] = <uint64_t>state[atoms[i].field] * atoms[i].factor
    for i in range(n_values, n_atoms):
        if span_token != NONE and atoms[i].field == span_field:
            position = span_token
        else:
            position = <uint32_t>state[atoms[i].field]  # NONE becomes far too large
        token = position + atoms[i].offset
        # All ones or all zeros, to spare a branch that no processor could predict.
        present = -<int64_t>(<size_t>token < <size_t>n_tokens)
        terms[i + 1] = (
            <uint64_t>(columns[atoms[i].column * stride + (token & present)] | ~present)
            * atoms[i].factor
        )


cdef inline int hash_templates(
    const Group* group, const uint64_t* terms, uint64_t joined, uint64_t* keys
) noexcept nogil:
    cdef const Template* templates = group.templates
    cdef Py_ssize_t n_templates = group.n_templates, i, j
    cdef uint64_t key, fires, golden = GOLDEN
    for i in range(n_templates):
        key = templates[i].seed
        for j in range(USUAL_ATOMS):
            key += terms[templates[i].atoms[j]]
        if templates[i].atoms[USUAL_ATOMS]:
            for j in range(USUAL_ATOMS, MAX_ATOMS):
                key += terms[templates[i].atoms[j]]
        fires = -<uint64_t>(key != templates[i].absent)
        key += joined
        keys[i] = ((key ^ (key >> 32)) * golden | 1) & fires
    return group.n_templates
