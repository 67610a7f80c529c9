/*
 * Memory that lives as long as translated code does. QEMU frees code only by
 * flushing all of it with every vCPU stopped, so the first allocation after a
 * flush can free all that came before.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/units.h"
#include "accel/tcg/tb-context.h"

#include "probe/common/arena.h"

#define CHUNK_SIZE (64 * KiB)

/* Not per thread: code outlives the thread of a vCPU that is unplugged. */
static GMutex lock;
static GSList *chunks;
static size_t unused;
static unsigned flush_count;

void *probe_arena_alloc(size_t size)
{
    void *memory;

    g_mutex_lock(&lock);
    if (flush_count != qatomic_read(&tb_ctx.tb_flush_count)) {
        flush_count = qatomic_read(&tb_ctx.tb_flush_count);
        g_clear_slist(&chunks, g_free);
        unused = 0;
    }
    if (unused < size) {
        chunks = g_slist_prepend(chunks, g_malloc(CHUNK_SIZE));
        unused = CHUNK_SIZE;
    }
    unused -= size;
    memory = (char *)chunks->data + unused;
    g_mutex_unlock(&lock);
    return memory;
}
