/*
 * The way from one block to the next, where QEMU cannot link the two: after a
 * return, an indirect branch or a jump to another page.
 *
 * QEMU's helper for that takes a sixth of a usual program's time, though it
 * nearly always finds the block in the CPU's jump cache. Here that case makes
 * no call and saves no register. For accel/tcg/cpu-exec.c alone.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_PATCHES_MENDS_NEXT_BLOCK_H
#define QEMU_PATCHES_MENDS_NEXT_BLOCK_H

#include "accel/tcg/tb-hash.h"
#include "qemu/log.h"

/* As cpu_get_tb_cpu_state(). Returns false where that cannot be inline. */
static inline bool next_block_key(CPUArchState *env, vaddr *pc,
                                  uint64_t *cs_base, uint32_t *flags)
{
#ifdef TARGET_AARCH64
    *pc = env->pc;
    *flags = env->hflags.flags;
    /* A CPU without BTI never sets the type. */
    *cs_base = env->hflags.flags2 | env->btype << R_TBFLAG_A64_BTYPE_SHIFT;
    return EX_TBFLAG_ANY(env->hflags, AARCH64_STATE) &&
           !EX_TBFLAG_ANY(env->hflags, SS_ACTIVE);
#else
    cpu_get_tb_cpu_state(env, pc, cs_base, flags);
    return true;
#endif
}

/* The next block's code, or NULL if it takes QEMU's own lookup. */
static inline const void *next_block_find(CPUArchState *env)
{
    CPUState *cpu = env_cpu(env);
    CPUJumpCache *cache = cpu->tb_jmp_cache;
    const TranslationBlock *tb;
    uint64_t cs_base;
    uint32_t flags, hash;
    vaddr pc;

    if (unlikely(!next_block_key(env, &pc, &cs_base, &flags) ||
                 !QTAILQ_EMPTY(&cpu->breakpoints) ||
                 qemu_loglevel_mask(CPU_LOG_TB_CPU | CPU_LOG_EXEC))) {
        return NULL;
    }
    hash = tb_jmp_cache_hash_func(pc);
    tb = qatomic_read(&cache->array[hash].tb);
    if (unlikely(!tb || cache->array[hash].pc != pc || tb->cs_base != cs_base ||
                 tb->flags != flags || tb_cflags(tb) != cpu->tcg_cflags)) {
        return NULL;
    }
    return tb->tc.ptr;
}

#endif
