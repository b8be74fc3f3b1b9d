from libc.stdint cimport int32_t


cdef extern from "kernels.h" nogil:
    enum:
        LANES "ZP_LANES"

    void prefetch "zp_prefetch"(const void* address)
    void add_row "zp_add_row"(int32_t* total, const int32_t* row, int n)
    int32_t sum_rows "zp_sum_rows"(int32_t* sums, int32_t** rows, int n_rows, int first, int n)
    void sum_heads "zp_sum_heads"(int32_t* sums, int32_t** rows, Py_ssize_t n_rows, int n)
    void rank "zp_rank"(int32_t* ranks, const int32_t* numbers, int n)
    int find_at_least "zp_find_at_least"(int32_t* found, const int32_t* sums, int n, int32_t floor)


cdef inline int padded(int n) noexcept nogil:
    return (n + LANES - 1) // LANES * LANES
