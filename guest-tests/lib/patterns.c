/*
 * The data of patterns.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/lib/patterns.h"

#include <err.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#define HUGE_PAGE_SIZE (2L << 20)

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
