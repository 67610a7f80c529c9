/*
 * A BufferPort for unit tests and fuzzers of TRBE and SPE. It has a few pages
 * of RAM at a virtual address, and other pages fault.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TESTS_BUFFER_RIG_H
#define TESTS_BUFFER_RIG_H

#include <glib.h>
#include <string.h>

#include "hw-common/arm/buffer.h"

#define RIG_BUFFER UINT64_C(0x10000)
#define RIG_BUFFER_SIZE (UINT64_C(4) * BUFFER_PAGE_SIZE)
#define RIG_BUFFER_END (RIG_BUFFER + RIG_BUFFER_SIZE)

/* A stage 1 translation fault at level 3. */
#define RIG_FAULT 0x90000007

typedef struct BufferRig {
    BufferPort port;
    uint8_t ram[RIG_BUFFER_SIZE];
    bool line;
    const char *mistake; /* the latest */
} BufferRig;

static inline uint32_t buffer_rig_store(BufferPort *port, uint64_t address,
                                        G_GNUC_UNUSED bool is_physical,
                                        const uint8_t *data, size_t length)
{
    g_assert_cmpuint(address % BUFFER_PAGE_SIZE + length, <=, BUFFER_PAGE_SIZE);
    if (address - RIG_BUFFER >= RIG_BUFFER_SIZE) {
        return RIG_FAULT;
    }
    memcpy(&((BufferRig *)port)->ram[address - RIG_BUFFER], data, length);
    return 0;
}

static inline void buffer_rig_interrupt(BufferPort *port, bool level)
{
    ((BufferRig *)port)->line = level;
}

static inline void buffer_rig_mistake(BufferPort *port, const char *rule)
{
    ((BufferRig *)port)->mistake = rule;
}

static inline void buffer_rig_init(BufferRig *rig)
{
    *rig = (BufferRig){
        .port = {buffer_rig_store, buffer_rig_interrupt, buffer_rig_mistake}};
}

/* The latest mistake must start so; or if that is NULL, there must be none. */
static inline void buffer_rig_expect(BufferRig *rig, const char *start)
{
    if (!start || !rig->mistake || !g_str_has_prefix(rig->mistake, start)) {
        g_assert_cmpstr(rig->mistake, ==, start);
    }
    rig->mistake = NULL;
}

#endif
