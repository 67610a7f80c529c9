/*
 * Generates the part of tb_lookup() that hits in the jump cache.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "accel/tcg/tb-hash.h"
#include "exec/plugin-gen.h"
#include "tcg/tcg-op.h"
#include "tcg/tcg-internal.h"

#include "qemu-patches/mends/next-block.h"

#define CPU_AT(member) \
    tcg_env, offsetof(CPUState, member) - offsetof(ArchCPU, env)

/* A block with one of these was made for one occasion, and its next is not. */
#define OCCASIONAL_CFLAGS                                               \
    (CF_COUNT_MASK | CF_NO_GOTO_TB | CF_NO_GOTO_PTR | CF_SINGLE_STEP | \
     CF_MEMI_ONLY | CF_NOIRQ | CF_BP_PAGE)

/* The cache, moved on by as many entries as tb_jmp_cache_hash_func() says. */
static TCGv_ptr gen_cache_for(TCGv_i64 pc)
{
    int fold = TARGET_PAGE_BITS - TB_JMP_PAGE_BITS;
    int scale = ctz32(sizeof_field(CPUJumpCache, array[0]));
    TCGv_i64 low = tcg_temp_new_i64(), high = tcg_temp_new_i64();
    TCGv_ptr cache = tcg_temp_new_ptr(), offset = tcg_temp_new_ptr();

    tcg_gen_ld_ptr(cache, CPU_AT(tb_jmp_cache));
    tcg_gen_shri_i64(low, pc, fold);
    tcg_gen_xor_i64(low, low, pc);
    tcg_gen_shri_i64(high, low, fold - scale);
    tcg_gen_andi_i64(high, high, TB_JMP_PAGE_MASK << scale);
    tcg_gen_andi_i64(low, low, TB_JMP_ADDR_MASK);
    tcg_gen_shli_i64(low, low, scale);
    tcg_gen_or_i64(low, low, high);
    tcg_gen_trunc_i64_ptr(offset, low);
    tcg_gen_add_ptr(cache, cache, offset);
    return cache;
}

void next_block_gen(TCGv_i64 pc, TCGv_i64 cs_base, TCGv_i64 flags)
{
    uint32_t cflags = tb_cflags(tcg_ctx->gen_tb);
    TCGv_ptr entry, tb = tcg_temp_new_ptr(), word = tcg_temp_new_ptr();
    TCGv_i64 found = tcg_temp_new_i64();
    TCGLabel *miss;

    if (cflags & OCCASIONAL_CFLAGS) {
        return;
    }
    miss = gen_new_label();
    plugin_gen_disable_mem_helpers();
    entry = gen_cache_for(pc);
    tcg_gen_ld_ptr(tb, entry, offsetof(CPUJumpCache, array[0].tb));
    tcg_gen_ld_i64(found, entry, offsetof(CPUJumpCache, array[0].pc));
    tcg_gen_brcond_i64(TCG_COND_NE, found, pc, miss);
    tcg_gen_brcondi_ptr(TCG_COND_EQ, tb, 0, miss);
    tcg_gen_ld_ptr(word, CPU_AT(breakpoints.tqh_first));
    tcg_gen_brcondi_ptr(TCG_COND_NE, word, 0, miss);

    tcg_gen_ld_i64(found, tb, offsetof(TranslationBlock, cs_base));
    tcg_gen_brcond_i64(TCG_COND_NE, found, cs_base, miss);
    tcg_gen_ld32u_i64(found, tb, offsetof(TranslationBlock, flags));
    tcg_gen_brcond_i64(TCG_COND_NE, found, flags, miss);
    tcg_gen_ld32s_i64(found, tb, offsetof(TranslationBlock, cflags));
    tcg_gen_brcondi_i64(TCG_COND_NE, found, (int32_t)cflags, miss);

    tcg_gen_ld_ptr(word, tb, offsetof(TranslationBlock, tc.ptr));
    tcg_gen_op1(INDEX_op_goto_ptr, TCG_TYPE_PTR, tcgv_ptr_arg(word));
    gen_set_label(miss);
}
