/*
 * The data of patterns.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/x86/patterns.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define HUGE_PAGE_SIZE (2L << 20)

#define JMP 0xe9
#define JMP_LENGTH 5
#define RET 0xc3

bool allocates_huge_pages;

void *allocate(long size)
{
    char *memory;

    size = (size + HUGE_PAGE_SIZE - 1) & -HUGE_PAGE_SIZE;
    memory =
        mmap(NULL, size + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        err(EXIT_FAILURE, "mapping %ld bytes", size);
    }
    memory += -(uintptr_t)memory % HUGE_PAGE_SIZE;
    if ((allocates_huge_pages && madvise(memory, size, MADV_HUGEPAGE)) ||
        madvise(memory, size, MADV_POPULATE_WRITE)) {
        err(EXIT_FAILURE, "filling %ld bytes", size);
    }
    return memory;
}

Hops *make_hops(long pages)
{
    uint8_t *code = allocate(pages * PAGE_SIZE);
    int32_t distance = PAGE_SIZE - JMP_LENGTH;

    for (long page = 0; page < pages; page++) {
        code[page * PAGE_SIZE] = page + 1 < pages ? JMP : RET;
        memcpy(&code[page * PAGE_SIZE + 1], &distance, sizeof(distance));
    }
    return (Hops *)code;
}

/* Each new node is spliced in after a random older one. */
void *make_chain(long count, long stride)
{
    char *nodes = allocate(count * stride);
    uint64_t seed = 1;

    *(void **)nodes = nodes;
    for (long i = 1; i < count; i++) {
        void **node = (void **)(nodes + i * stride), **older;

        seed = seed * 6364136223846793005u + 1;
        older = (void **)(nodes + (seed >> 32) % i * stride);
        *node = *older;
        *older = node;
    }
    return nodes;
}

static void chase_4_mib(long passes)
{
    static void *node;

    node = chase(node ?: make_chain(65536, LINE_SIZE), passes);
}

const Pattern topdown_patterns[SHARES] = {
    {"retiring", run_nops, 50000},
    {"bad-speculation", toss_coins, 70000},
    {"frontend", sprawl, 100},
    {"backend", chase_4_mib, 20000},
};
