/* Loops over rows of 32-bit scores. Each has a portable form, and an AVX2 form that is chosen at
 * run time. Rows are padded, so a loop may read and write up to the next multiple of ZP_LANES. */
#ifndef ZPAR_PY_KERNELS_H
#define ZPAR_PY_KERNELS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ZP_LANES 8

#if defined(__GNUC__)
#define zp_prefetch(address) __builtin_prefetch(address)
#elif defined(_M_X64)
#include <xmmintrin.h>
#define zp_prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define zp_prefetch(address) ((void)0)
#endif

/* total += row */
static inline void zp_add_row_portable(int32_t *total, const int32_t *row, int n) {
    for (int i = 0; i < n; i++) total[i] += row[i];
}

/* Sum n entries of each row, from `first` on, into `sums`; return the largest sum. */
static inline int32_t zp_sum_rows_portable(
    int32_t *sums, int32_t *const *rows, int n_rows, int first, int n
) {
    int32_t best = INT32_MIN;
    for (int i = 0; i < n; i++) sums[i] = rows[0][first + i];
    for (int r = 1; r < n_rows; r++) zp_add_row_portable(sums, rows[r] + first, n);
    for (int i = 0; i < n; i++) best = sums[i] > best ? sums[i] : best;
    return best;
}

/* Write the indices of the sums that reach `floor` into `found`; return how many there are. */
static inline int zp_find_at_least_portable(
    int32_t *found, const int32_t *sums, int n, int32_t floor
) {
    int n_found = 0;
    for (int i = 0; i < n; i++) {
        found[n_found] = i;
        n_found += sums[i] >= floor;
    }
    return n_found;
}

/* For each of n numbers, count those that are smaller. Both need twice the usual padding. */
static inline void zp_rank_portable(int32_t *ranks, const int32_t *numbers, int n) {
    for (int i = 0; i < n; i++) {
        int32_t rank = 0;
        for (int j = 0; j < n; j++) rank += numbers[j] < numbers[i];
        ranks[i] = rank;
    }
}

/* Sum the first n entries of each row. There are so few that a call would cost more than AVX2
 * saves, and compilers give a loop of fixed length the vectors that every processor has. */
static inline void zp_sum_heads(int32_t *sums, int32_t *const *rows, ptrdiff_t n_rows, int n) {
    for (int first = 0; first < n; first += ZP_LANES) {
        int32_t block[ZP_LANES] = {0};
        for (ptrdiff_t r = 0; r < n_rows; r++) {
            const int32_t *row = rows[r] + first;
            for (ptrdiff_t i = 0; i < ZP_LANES; i++) block[i] += row[i];
        }
        memcpy(sums + first, block, sizeof block);
    }
}

#if defined(__GNUC__) && defined(__x86_64__) && !defined(ZP_PORTABLE)
#include <immintrin.h>

#define ZP_AVX2 static inline __attribute__((target("avx2")))
#define ZP_LOAD(address) _mm256_loadu_si256((const __m256i *)(address))
#define ZP_STORE(address, lanes) _mm256_storeu_si256((__m256i *)(address), lanes)
#define ZP_CHOOSE(name, ...) \
    (__builtin_cpu_supports("avx2") ? name##_avx2(__VA_ARGS__) : name##_portable(__VA_ARGS__))

ZP_AVX2 void zp_add_row_avx2(int32_t *total, const int32_t *row, int n) {
    for (int i = 0; i < n; i += ZP_LANES)
        ZP_STORE(total + i, _mm256_add_epi32(ZP_LOAD(total + i), ZP_LOAD(row + i)));
}

ZP_AVX2 int32_t zp_sum_rows_avx2(
    int32_t *sums, int32_t *const *rows, int n_rows, int first, int n
) {
    const __m256i lane = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    const __m256i lowest = _mm256_set1_epi32(INT32_MIN);
    __m256i best = lowest;
    for (int i = 0; i < n; i += ZP_LANES) {
        __m256i sum = ZP_LOAD(rows[0] + first + i);
        for (int r = 1; r < n_rows; r++) sum = _mm256_add_epi32(sum, ZP_LOAD(rows[r] + first + i));
        ZP_STORE(sums + i, sum);
        __m256i inside = _mm256_cmpgt_epi32(_mm256_set1_epi32(n - i), lane);
        best = _mm256_max_epi32(best, _mm256_blendv_epi8(lowest, sum, inside));
    }
    __m128i half = _mm_max_epi32(_mm256_castsi256_si128(best), _mm256_extracti128_si256(best, 1));
    half = _mm_max_epi32(half, _mm_shuffle_epi32(half, _MM_SHUFFLE(1, 0, 3, 2)));
    half = _mm_max_epi32(half, _mm_shuffle_epi32(half, _MM_SHUFFLE(2, 3, 0, 1)));
    return _mm_cvtsi128_si32(half);
}

ZP_AVX2 int zp_find_at_least_avx2(int32_t *found, const int32_t *sums, int n, int32_t floor) {
    int n_found = 0;
    for (int block = 0; block < n; block += 64) {
        int size = n - block < 64 ? n - block : 64;
        uint64_t below = 0;
        for (int i = 0; i < size; i += ZP_LANES) {
            __m256i lanes = _mm256_cmpgt_epi32(_mm256_set1_epi32(floor), ZP_LOAD(sums + block + i));
            below |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(lanes)) << i;
        }
        for (uint64_t bits = ~below & (UINT64_MAX >> (64 - size)); bits; bits &= bits - 1)
            found[n_found++] = block + __builtin_ctzll(bits);
    }
    return n_found;
}

ZP_AVX2 void zp_rank_avx2(int32_t *ranks, const int32_t *numbers, int n) {
    for (ptrdiff_t i = 0; i < n; i += 2 * ZP_LANES) {
        const __m256i low = ZP_LOAD(numbers + i), high = ZP_LOAD(numbers + i + ZP_LANES);
        __m256i low_ranks = _mm256_setzero_si256(), high_ranks = low_ranks;
        for (ptrdiff_t j = 0; j < n; j++) {
            const __m256i other = _mm256_set1_epi32(numbers[j]);
            low_ranks = _mm256_sub_epi32(low_ranks, _mm256_cmpgt_epi32(low, other));
            high_ranks = _mm256_sub_epi32(high_ranks, _mm256_cmpgt_epi32(high, other));
        }
        ZP_STORE(ranks + i, low_ranks);
        ZP_STORE(ranks + i + ZP_LANES, high_ranks);
    }
}
#else
#define ZP_CHOOSE(name, ...) name##_portable(__VA_ARGS__)
#endif

#define zp_add_row(...) ZP_CHOOSE(zp_add_row, __VA_ARGS__)
#define zp_rank(...) ZP_CHOOSE(zp_rank, __VA_ARGS__)
#define zp_sum_rows(...) ZP_CHOOSE(zp_sum_rows, __VA_ARGS__)
#define zp_find_at_least(...) ZP_CHOOSE(zp_find_at_least, __VA_ARGS__)

#endif
