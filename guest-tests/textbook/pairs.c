/*
 * The pairs that the *.tests files beside this one judge.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/textbook/pairs.h"

#include <err.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>

#include "guest-tests/lib/patterns.h"

#define MiB (1024L * 1024)
#define STEPS 40000
#define CHAINS 8

/* The compiler must have @value in a register here, and forget what it is. */
#define KEEP(value) asm volatile("" : "+r"(value))

#ifdef __x86_64__
#include "guest-tests/x86/patterns.h"
#define KEEP_FP(value) asm volatile("" : "+x"(value))
#define FENCE "mfence"
#define PAUSE "pause"
#else
#define KEEP_FP(value) asm volatile("" : "+w"(value))
#define FENCE "dmb ish"
#define PAUSE "yield"
#endif

/* The value of @make, from the first time that this is reached. */
#define ONCE(make)             \
    ({                         \
        static void *made;     \
                               \
        made = made ?: (make); \
    })

static uint32_t next_random(uint32_t *seed)
{
    return *seed = *seed * 1664525 + 1013904223;
}

static void dependent_sums(bool cured)
{
    double sums[CHAINS] = {0}, term = 1;

    KEEP_FP(term);
    for (long i = 0; i < STEPS && cured; i++) {
#pragma GCC unroll 8
        for (int j = 0; j < CHAINS; j++) {
            sums[j] += term;
            KEEP_FP(sums[j]);
        }
    }
    for (long i = 0; i < STEPS && !cured; i++) {
#pragma GCC unroll 8
        for (int j = 0; j < CHAINS; j++) {
            sums[0] += term;
            KEEP_FP(sums[0]);
        }
    }
}

/*
 * perf's l2_bound, and with it dram_bound, is 0 / 0 unless a load hits L2. So
 * visit a few nodes again, after more lines than L1 holds and fewer than L2.
 */
static void *chase_and_look_back(void *node)
{
    const long lines_since = 2048, again = 16;
    void *behind = chase(node, STEPS - lines_since);

    node = chase(behind, lines_since);
    chase(behind, again);
    return node;
}

/* Eight lists, one after the other or all at once. */
static void dependent_misses(bool cured)
{
    static void *lists[CHAINS];

    for (int j = 0; j < CHAINS; j++) {
        lists[j] = lists[j] ?: make_chain(4 * MiB / LINE_SIZE, LINE_SIZE);
        if (!cured) {
            lists[j] = chase_and_look_back(lists[j]);
        }
    }
    for (long i = 0; i < STEPS && cured; i++) {
        for (int j = 0; j < CHAINS; j++) {
            lists[j] = *(void **)lists[j];
        }
    }
}

static void *make_chain_in_order(long size)
{
    char *nodes = allocate(size);

    for (long i = 0; i < size; i += LINE_SIZE) {
        *(void **)(nodes + i) = nodes + (i + LINE_SIZE) % size;
    }
    return nodes;
}

/* A list through 64 MiB, at random or in the order of its addresses. */
static void pointer_chase(bool cured)
{
    static void *nodes[2];

    if (!nodes[cured]) {
        nodes[cured] = cured ? make_chain_in_order(64 * MiB)
                             : make_chain(64 * MiB / LINE_SIZE, LINE_SIZE);
    }
    nodes[cured] = chase_and_look_back(nodes[cured]);
}

/* A list whose nodes are too large for the first level. */
static void large_nodes(bool cured)
{
    chase(cured ? ONCE(make_chain(2048, sizeof(void *)))
                : ONCE(make_chain(2048, LINE_SIZE)),
          STEPS);
}

/* One column of this is more lines than the last level has. */
enum {
    ROWS = 200000,
    COLUMNS = 48,
};

typedef int Tall[ROWS][COLUMNS];

/* Does @statement for the cells of the next column, or for as many in rows. */
#define FOR_EACH_CELL(by_rows, statement)                            \
    do {                                                             \
        static long turn;                                            \
        volatile int *cells = ONCE(allocate(sizeof(Tall)));          \
        long step = (by_rows) ? 1 : COLUMNS;                         \
                                                                     \
        cells += turn++ % COLUMNS * ((by_rows) ? ROWS : 1);          \
        for (volatile int *cell = cells; cell < cells + ROWS * step; \
             cell += step) {                                         \
            statement;                                               \
        }                                                            \
    } while (0)

static void interchange(bool cured)
{
    int sum = 0;

    FOR_EACH_CELL(cured, sum += *cell);
    KEEP(sum);
}

static void scattered_stores(bool cured)
{
    FOR_EACH_CELL(cured, *cell = 0);
}

typedef struct Body {
    _Alignas(LINE_SIZE) long mass;
} Body;

enum {
    BODIES = 16 * MiB / sizeof(Body),
    PROBES = 8,
    TILE = 256,
};

/* Each probe meets each body: all of them in turn, or a tile at a time. */
static void tiling(bool cured)
{
    const Body *bodies = ONCE(allocate(sizeof(Body[BODIES])));
    long tile = cured ? TILE : BODIES, sum = 0;

    for (long first = 0; first < BODIES; first += tile) {
        for (long probe = 0; probe < PROBES; probe++) {
            for (long i = first; i < first + tile; i++) {
                sum += bodies[i].mass * probe;
                KEEP(sum);
            }
        }
    }
}

/* Lookups in a large table, with more work between them than fits a window. */
static void software_prefetch(bool cured)
{
    static uint32_t seed;
    const long *table = ONCE(allocate(64 * MiB));
    uint32_t ahead = seed;
    long sum = 0;

    for (int i = 0; i < 4; i++) {
        next_random(&ahead);
    }
    for (long i = 0; i < STEPS / 20; i++) {
        if (cured) {
            __builtin_prefetch(&table[next_random(&ahead) >> 9]);
        }
        sum += table[next_random(&seed) >> 9];
        asm volatile(".rept 360; nop; .endr" : "+r"(sum));
    }
}

/* A list with a node in each page of 16 MiB, whose lines fit the L2 cache. */
static void *make_sparse_chain(bool huge)
{
    const long count = 16 * MiB / PAGE_SIZE;
    void *first, **link = &first;
    char *pages;

    allocates_huge_pages = huge;
    pages = allocate(16 * MiB);
    for (long i = 0; i < count; i++) {
        long page = i * 1237 % count;

        link = *link = pages + page * PAGE_SIZE + page / 16 % 64 * LINE_SIZE;
    }
    return *link = first;
}

static void huge_pages(bool cured)
{
    chase(cured ? ONCE(make_sparse_chain(true))
                : ONCE(make_sparse_chain(false)),
          STEPS);
}

/* Sums the random numbers that are negative. */
static void branchy(bool cured)
{
    static uint32_t seed;
    uint32_t state = seed, sum = 0;

    for (long i = 0; i < STEPS && cured; i++) {
        int32_t number = (int32_t)next_random(&state);

        sum += number & number >> 31;
        KEEP(sum);
    }
    for (long i = 0; i < STEPS && !cured; i++) {
        if ((int32_t)next_random(&state) < 0) {
            sum += state;
            KEEP(sum);
        }
    }
    seed = state;
}

/* By a constant, the compiler multiplies instead. */
static void division(bool cured)
{
    uint64_t divisor = 10;

    KEEP(divisor);
    for (uint64_t i = 0; i < STEPS; i++) {
        uint64_t quotient = cured ? i / 10 : i / divisor;

        KEEP(quotient);
    }
}

static void large_code(bool cured)
{
    (cured ? huddle : sprawl)(STEPS / SPRAWL_LINES);
}

/* A word is read back just after it was written in halves, or whole. */
static void store_forwarding(bool cured)
{
    static volatile union {
        uint64_t whole;
        uint32_t halves[2];
    } word;
    uint64_t value = 0;

    for (long i = 0; i < STEPS; i++) {
        if (cured) {
            word.whole = value;
        } else {
            word.halves[0] = value;
            word.halves[1] = value >> 32;
        }
        value = word.whole + 1;
    }
}

/* A fence after each store, or after a batch of them. */
static void fences(bool cured)
{
    volatile long *cell = ONCE(allocate(PAGE_SIZE));

    for (long i = 0; i < STEPS; i++) {
        *cell = i;
        if (!cured || i % 64 == 0) {
            asm volatile(FENCE ::: "memory");
        }
    }
}

/*
 * Each of two threads has counters of its own: beside the other's, or padded.
 * PAUSE lets them take turns even if their CPUs share one host thread.
 */
static struct {
    _Alignas(LINE_SIZE) long first;
    long second;
    _Alignas(LINE_SIZE) long padded;
} counters[64];

static size_t counters_used;

static void move_to(int cpu)
{
    cpu_set_t cpus = {0};

    CPU_SET(cpu, &cpus);
    sched_setaffinity(0, sizeof(cpus), &cpus);
}

static inline void count_up(char *start, long turns)
{
    for (long turn = 0; turn < turns; turn++) {
        for (size_t i = 0; i < counters_used; i++) {
            __atomic_fetch_add((long *)(start + i * sizeof(*counters)), 1,
                               __ATOMIC_RELAXED);
        }
        asm volatile(PAUSE ::: "memory");
    }
}

__attribute__((flatten)) static void count_first(void *start, long turns)
{
    count_up(start, turns);
}

__attribute__((flatten)) static void *count_second(void *start)
{
    move_to(1);
    count_up(start, LONG_MAX);
    return NULL;
}

/*
 * The second thread starts once and never ends. Each new one would leave the
 * first alone for a while, and perf would scale such a turn to the whole run.
 */
static void count_in_two_threads(bool cured, size_t lines, long turns)
{
    long *second = cured ? &counters->padded : &counters->second;
    void (*first)(void *, long) = count_first;
    pthread_t other;

    if (!counters_used) {
        counters_used = lines;
        move_to(0);
        errno = pthread_create(&other, NULL, count_second, second);
        if (errno) {
            err(EXIT_FAILURE, "starting the second thread");
        }
        while (!__atomic_load_n(second, __ATOMIC_RELAXED)) {
            sched_yield();
        }
    }
    KEEP(first); /* or it would be cloned, under another name */
    first(&counters->first, turns);
}

static void false_sharing(bool cured)
{
    count_in_two_threads(cured, sizeof(counters) / sizeof(*counters),
                         STEPS / 20);
}

/* This one never ends. */
static void one_shared_line(bool cured)
{
    count_in_two_threads(cured, 1, LONG_MAX);
}

#ifdef __x86_64__
#define MIXTURE_TURNS 100

static volatile char letters[MIXTURE_TURNS][LINE_SIZE];

/* A little of every bottleneck, in turns that are much shorter than perf's. */
static void mixture(bool cured)
{
    static const long sizes[] = {16 * 1024, 256 * 1024, 4 * MiB, 32 * MiB};
    static void *nodes[4];

    (void)cured;
    move_to(1);
    for (int turn = 0; turn < MIXTURE_TURNS; turn++) {
        letters[turn][0] = 1;
    }
    move_to(0);
    for (int turn = 0; turn < MIXTURE_TURNS; turn++) {
        (void)letters[turn][0]; /* it is dirty in the other CPU's cache */
        for (int i = 0; i < 4; i++) {
            nodes[i] = nodes[i] ?: make_chain(sizes[i] / LINE_SIZE, LINE_SIZE);
            nodes[i] = chase(nodes[i], 1024 >> 2 * i);
        }
        toss_coins(200);
        divide(200);
        run_nops(50);
        sprawl(1);
    }
}
#endif

const Pair pairs[] = {
#ifdef __x86_64__
    {"mixture", mixture},
#endif
    {"dependent_sums", dependent_sums},
    {"dependent_misses", dependent_misses},
    {"pointer_chase", pointer_chase},
    {"large_nodes", large_nodes},
    {"interchange", interchange},
    {"scattered_stores", scattered_stores},
    {"tiling", tiling},
    {"software_prefetch", software_prefetch},
    {"huge_pages", huge_pages},
    {"branchy", branchy},
    {"division", division},
    {"large_code", large_code},
    {"store_forwarding", store_forwarding},
    {"fences", fences},
    {"false_sharing", false_sharing},
    {"one_shared_line", one_shared_line},
    {0},
};
