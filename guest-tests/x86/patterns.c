/*
 * The data of patterns.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/x86/patterns.h"

#include <string.h>

#define JMP 0xe9
#define JMP_LENGTH 5
#define RET 0xc3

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
