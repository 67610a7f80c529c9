/*
 * A guest's store to a page that holds translated code.
 *
 * QEMU discards the blocks there before it stores. Another vCPU can translate
 * the old bytes again in between, and that block then stays for good. Linux
 * meets this when perf flips a static key in the scheduler, and oopses. So the
 * blocks are discarded once more after the store. A translator holds the page's
 * lock throughout, so its block is either found then or has the new bytes.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_PATCHES_MENDS_CODE_STORE_H
#define QEMU_PATCHES_MENDS_CODE_STORE_H

#include "exec/cpu-common.h"

/* The part of a store that lies in one page. Start with it zeroed. */
typedef struct CodeStore {
    ram_addr_t address;
    unsigned size;
} CodeStore;

/* Call this before QEMU discards the blocks. The page need hold none. */
void code_store_begin(CodeStore *store, CPUState *cpu, ram_addr_t address,
                      unsigned size);

void code_store_discard(const CodeStore *store);

/* Call this when the bytes are in memory. */
static inline void code_store_end(const CodeStore *store)
{
    if (unlikely(store->size)) {
        code_store_discard(store);
    }
}

#endif
