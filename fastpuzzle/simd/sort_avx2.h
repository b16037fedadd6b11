/* A bitonic sorting network for word ids. x86.h includes it.
 *
 * The ids fill a power of two of vectors, and are ordered column by column: all the first places of
 * the vectors, then all the second places, and so on. Most comparisons are then between whole
 * vectors, and need no shuffle. A transposition at the end puts the columns one after another. */
#pragma once

/* Loads eight ids, with INT32_MAX in the places from `count` on. */
AVX2 INLINE __m256i padded_256(const int32_t *ids, int count) {
    __m256i real = _mm256_cmpgt_epi32(_mm256_set1_epi32(count), POSITIONS_256);
    return _mm256_blendv_epi8(_mm256_set1_epi32(INT32_MAX), _mm256_loadu_si256((const __m256i *)ids), real);
}

/* Swaps each id with the one at its place xor x. */
AVX2 INLINE __m256i swapped_256(__m256i v, int x) {
    if (x == 1) return _mm256_shuffle_epi32(v, 0xB1);
    if (x == 2) return _mm256_shuffle_epi32(v, 0x4E);
    if (x == 3) return _mm256_shuffle_epi32(v, 0x1B);
    if (x == 4) return _mm256_permute2x128_si256(v, v, 1);
    return _mm256_permutevar8x32_epi32(v, POSITIONS_256 ^ _mm256_set1_epi32(x));
}

/* Takes from `high` the places that have the top bit of x. */
AVX2 INLINE __m256i blend_256(__m256i low, __m256i high, int x) {
    if (x < 2) return _mm256_blend_epi32(low, high, 0xAA);
    if (x < 4) return _mm256_blend_epi32(low, high, 0xCC);
    return _mm256_blend_epi32(low, high, 0xF0);
}

/* Compares each id with the one at its place xor x. */
AVX2 INLINE __m256i mix_256(__m256i v, int x) {
    __m256i low = _mm256_min_epi32(v, swapped_256(v, x));
    __m256i high = _mm256_max_epi32(v, swapped_256(v, x));
    return blend_256(low, high, x);
}

AVX2 INLINE void order_256(__m256i *a, __m256i *b) {
    __m256i low = _mm256_min_epi32(*a, *b);
    *b = _mm256_max_epi32(*a, *b);
    *a = low;
}

/* The steps of a merge among each `ways` vectors that stand `gap` apart, done in registers. */
AVX2 INLINE void merge_steps(__m256i *v, int vectors, int gap, int ways) {
    for (int first = 0; first < vectors; first += gap * ways)
        for (__m256i *at = v + first; at < v + first + gap; at++) {
            __m256i some[8];
            UNROLLED for (int i = 0; i < ways; i++) some[i] = at[i * gap];
            UNROLLED for (int step = ways / 2; step; step /= 2)
                UNROLLED for (int i = 0; i < ways; i++)
                    if (!(i & step)) order_256(some + i, some + i + step);
            UNROLLED for (int i = 0; i < ways; i++) at[i * gap] = some[i];
        }
}

/* Sorts each run of a column, if it rises and falls just once. */
AVX2 INLINE void merge_runs(__m256i *v, int vectors, int run) {
    for (; run >= 64; run /= 8) merge_steps(v, vectors, run / 8, 8);
    if (run == 32) merge_steps(v, vectors, 8, 4);
    if (run == 16) merge_steps(v, vectors, 8, 2);
    if (run < 8) merge_steps(v, vectors, 1, 4);
    else merge_steps(v, vectors, 1, 8);
}

/* Merges each `width` sorted columns with the next. */
AVX2 INLINE void merge_columns(__m256i *v, int vectors, int width) {
    for (int i = 0; i < vectors / 2; i++) {
        int x = 2 * width - 1;
        __m256i low = v[i];
        __m256i high = swapped_256(v[vectors - 1 - i], x);
        order_256(&low, &high);
        __m256i front = blend_256(low, high, x);
        __m256i back = swapped_256(blend_256(high, low, x), x);
        UNROLLED for (int step = width / 2; step; step /= 2) {
            front = mix_256(front, step);
            back = mix_256(back, step);
        }
        v[i] = front;
        v[vectors - 1 - i] = back;
    }
    merge_runs(v, vectors, vectors);
}

/* Writes four vectors' part of each column. */
AVX2 INLINE void store_columns(const __m256i *v, int32_t *ids, int vectors) {
    __m256i low[2], high[2];
    UNROLLED for (int i = 0; i < 2; i++) {
        low[i] = _mm256_unpacklo_epi32(v[2 * i], v[2 * i + 1]);
        high[i] = _mm256_unpackhi_epi32(v[2 * i], v[2 * i + 1]);
    }
    __m256i columns[4] = {_mm256_unpacklo_epi64(low[0], low[1]), _mm256_unpackhi_epi64(low[0], low[1]),
                          _mm256_unpacklo_epi64(high[0], high[1]), _mm256_unpackhi_epi64(high[0], high[1])};
    UNROLLED for (int i = 0; i < 4; i++) {
        _mm_storeu_si128((__m128i *)(ids + i * vectors), _mm256_castsi256_si128(columns[i]));
        _mm_storeu_si128((__m128i *)(ids + (i + 4) * vectors), _mm256_extracti128_si256(columns[i], 1));
    }
}

AVX2 INLINE void sort_vectors(__m256i *v, int vectors, int first_run, int32_t *ids, int count) {
    /* The pairs that a network for eight compares. The first five pairs alone sort four. */
    static const char PAIRS[] = "01230213124567465756041526372435123456";
    const int pairs = first_run < 8 ? 5 : 19;
    for (int first = 0; first < vectors; first += first_run) {
        __m256i some[8];
        UNROLLED for (int i = 0; i < first_run; i++)
            some[i] = padded_256(ids + 8 * (first + i), count - 8 * (first + i));
        UNROLLED for (int i = 0; i < pairs; i++)
            order_256(some + (PAIRS[2 * i] - '0'), some + (PAIRS[2 * i + 1] - '0'));
        UNROLLED for (int i = 0; i < first_run; i++) v[first + i] = some[i];
    }
    for (int run = 8; run < vectors; run *= 2) {
        for (__m256i *at = v; at < v + vectors; at += 2 * run)
            for (int i = 0; i < run; i++) order_256(at + i, at + 2 * run - 1 - i);
        merge_runs(v, vectors, run);
    }
    merge_columns(v, vectors, 1);
    merge_columns(v, vectors, 2);
    merge_columns(v, vectors, 4);
    for (int i = 0; i < vectors; i += 4) store_columns(v + i, ids + i, vectors);
}

AVX2 static void sort_avx2(int32_t *ids, int count) {
    __m256i v[MAX_SORTED / 8];
    if (count <= 32) sort_vectors(v, 4, 4, ids, count);
    else if (count <= 64) sort_vectors(v, 8, 8, ids, count);
    else if (count <= 128) sort_vectors(v, 16, 8, ids, count);
    else {
        /* count / 8, rounded up to a power of two */
        int vectors = 1 << (29 - __builtin_clz((unsigned)count - 1));
        sort_vectors(v, vectors, 8, ids, count);
    }
}
