/* Look-ups in the hash table of weights: a portable form, and an AVX2 form chosen at run time. */
#ifndef ZPAR_PY_BUCKETS_H
#define ZPAR_PY_BUCKETS_H

#include "kernels.h"

#define ZP_SLOTS 5 /* of a bucket, which then fills one cache line */
#define ZP_SPILLED 1

/* A free slot has the key 0 and the row 0. The last row answers for any key that is not here: it
 * is 0, or ZP_SPILLED once keys have spilled into the next bucket. */
typedef struct {
    uint64_t keys[ZP_SLOTS];
    uint32_t rows[ZP_SLOTS + 1];
} zp_bucket;

/* A key's first bucket. Rising keys have rising homes, so a sorted file loads in one sweep. */
static inline uint64_t zp_home(uint64_t key, uint64_t n_buckets) {
    return (key >> 32) * n_buckets >> 32;
}

/* The slot that holds `key`, or ZP_SLOTS. No branches: hits and misses come in no order. */
static inline size_t zp_slot_portable(const zp_bucket *bucket, uint64_t key) {
    size_t slot = ZP_SLOTS;
    for (size_t i = 0; i < ZP_SLOTS; i++) slot = bucket->keys[i] == key ? i : slot;
    return slot;
}

/* Write the row of each of n keys. */
#define ZP_FIND_ROWS(form) \
    void zp_find_rows_##form( \
        uint32_t *rows, const zp_bucket *buckets, uint64_t n_buckets, const uint64_t *keys, \
        ptrdiff_t n \
    ) { \
        for (ptrdiff_t i = 0; i < n; i++) { \
            const zp_bucket *bucket = buckets + zp_home(keys[i], n_buckets); \
            while ((rows[i] = bucket->rows[zp_slot_##form(bucket, keys[i])]) == ZP_SPILLED) \
                bucket = bucket + 1 < buckets + n_buckets ? bucket + 1 : buckets; \
        } \
    }

static inline ZP_FIND_ROWS(portable)

#ifdef ZP_AVX2
ZP_AVX2 size_t zp_slot_avx2(const zp_bucket *bucket, uint64_t key) {
    const __m256i wanted = _mm256_set1_epi64x((int64_t)key);
    const __m256i first = _mm256_cmpeq_epi64(wanted, ZP_LOAD(bucket->keys));
    const __m256i last = _mm256_cmpeq_epi64(wanted, ZP_LOAD(bucket->keys + 4));
    const unsigned found = _mm256_movemask_pd(_mm256_castsi256_pd(first))
                           | _mm256_movemask_pd(_mm256_castsi256_pd(last)) << 4;
    return (unsigned)__builtin_ctz(found | 1 << ZP_SLOTS);
}

ZP_AVX2 ZP_FIND_ROWS(avx2)
#endif

#define zp_find_rows(...) ZP_CHOOSE(zp_find_rows, __VA_ARGS__)

#endif
