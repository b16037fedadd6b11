/* A bitonic sorting network for word ids, for vectors of any width.
 *
 * The ids fill a power of two of vectors, and are ordered column by column: all the first places of
 * the vectors, then all the second places, and so on. Most comparisons are then between whole
 * vectors, and need no shuffle. A transposition at the end puts the columns one after another.
 *
 * Each instruction set includes this file once, after it defines:
 *   TARGET, V and WIDTH    its attribute, its vector, and how many ids that holds
 *   OWN(name)              the name with its suffix
 *   OWN(lowest), OWN(highest)
 *   OWN(padded)(ids, n)    a load, with INT32_MAX in the places from n on
 *   OWN(swapped)(v, x)     each id swapped with the one at its place xor x
 *   OWN(blend)(a, b, x)    b in the places that have the top bit of x, and a in the others
 *   OWN(store_columns)(v, ids, vectors)    writes four vectors' part of each column */

/* Compares each id with the one at its place xor x. */
TARGET INLINE V OWN(mix)(V v, int x) {
    V other = OWN(swapped)(v, x);
    return OWN(blend)(OWN(lowest)(v, other), OWN(highest)(v, other), x);
}

TARGET INLINE void OWN(order)(V *a, V *b) {
    V low = OWN(lowest)(*a, *b);
    *b = OWN(highest)(*a, *b);
    *a = low;
}

/* The steps of a merge among each `ways` vectors that stand `gap` apart, done in registers. */
TARGET INLINE void OWN(merge_steps)(V *v, int vectors, int gap, int ways) {
    for (int first = 0; first < vectors; first += gap * ways)
        for (V *at = v + first; at < v + first + gap; at++) {
            V some[8];
            UNROLLED for (int i = 0; i < ways; i++) some[i] = at[i * gap];
            UNROLLED for (int step = ways / 2; step; step /= 2)
                UNROLLED for (int i = 0; i < ways; i++)
                    if (!(i & step)) OWN(order)(some + i, some + i + step);
            UNROLLED for (int i = 0; i < ways; i++) at[i * gap] = some[i];
        }
}

/* Sorts each run of a column, if it rises and falls just once. */
TARGET INLINE void OWN(merge_runs)(V *v, int vectors, int run) {
    for (; run >= 64; run /= 8) OWN(merge_steps)(v, vectors, run / 8, 8);
    if (run == 32) OWN(merge_steps)(v, vectors, 8, 4);
    if (run == 16) OWN(merge_steps)(v, vectors, 8, 2);
    if (run < 8) OWN(merge_steps)(v, vectors, 1, 4);
    else OWN(merge_steps)(v, vectors, 1, 8);
}

/* Merges each `width` sorted columns with the next. */
TARGET INLINE void OWN(merge_columns)(V *v, int vectors, int width) {
    for (int i = 0; i < vectors / 2; i++) {
        int x = 2 * width - 1;
        V low = v[i];
        V high = OWN(swapped)(v[vectors - 1 - i], x);
        OWN(order)(&low, &high);
        V front = OWN(blend)(low, high, x);
        V back = OWN(swapped)(OWN(blend)(high, low, x), x);
        UNROLLED for (int step = width / 2; step; step /= 2) {
            front = OWN(mix)(front, step);
            back = OWN(mix)(back, step);
        }
        v[i] = front;
        v[vectors - 1 - i] = back;
    }
    OWN(merge_runs)(v, vectors, vectors);
}

TARGET INLINE void OWN(sort_vectors)(V *v, int vectors, int first_run, int32_t *ids, int count) {
    /* The pairs that a network for eight compares. The first five pairs alone sort four. */
    static const char PAIRS[] = "01230213124567465756041526372435123456";
    const int pairs = first_run < 8 ? 5 : 19;
    for (int first = 0; first < vectors; first += first_run) {
        V some[8];
        UNROLLED for (int i = 0; i < first_run; i++)
            some[i] = OWN(padded)(ids + WIDTH * (first + i), count - WIDTH * (first + i));
        if (vectors <= 16 || WIDTH * first < count)
            UNROLLED for (int i = 0; i < pairs; i++)
                OWN(order)(some + (PAIRS[2 * i] - '0'), some + (PAIRS[2 * i + 1] - '0'));
        UNROLLED for (int i = 0; i < first_run; i++) v[first + i] = some[i];
    }
    for (int run = 8; run < vectors; run *= 2) {
        /* Two runs are in order already if the second is all padding. */
        int merged = 0;
        for (; merged < vectors && WIDTH * (merged + run) < count; merged += 2 * run)
            for (int i = 0; i < run; i++) OWN(order)(v + merged + i, v + merged + 2 * run - 1 - i);
        OWN(merge_runs)(v, merged, run);
    }
    UNROLLED for (int width = 1; width < WIDTH; width *= 2) OWN(merge_columns)(v, vectors, width);
    for (int i = 0; i < vectors; i += 4) OWN(store_columns)(v + i, ids + i, vectors);
}

TARGET static void OWN(sort)(int32_t *ids, int count) {
    V v[MAX_SORTED / WIDTH];
    if (count <= 4 * WIDTH) OWN(sort_vectors)(v, 4, 4, ids, count);
    else if (count <= 8 * WIDTH) OWN(sort_vectors)(v, 8, 8, ids, count);
    else if (count <= 16 * WIDTH) OWN(sort_vectors)(v, 16, 8, ids, count);
    else {
        int padded_count = 1 << (32 - __builtin_clz((unsigned)count - 1));
        OWN(sort_vectors)(v, padded_count / WIDTH, 8, ids, count);
    }
}

#undef TARGET
#undef V
#undef WIDTH
#undef OWN
