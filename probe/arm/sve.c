/*
 * SVE's predicated loads and stores happen in helpers, so the ops of a block do
 * not show them. Each counts once, whatever its predicate. The address of a
 * contiguous one is that of its first element, and of a gather or scatter that
 * of its first active one. For the timing model's observer, each predicated
 * instruction also notes how many of its lanes are active.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"

#include "probe/arm/translate.h"

#include "probe/arm/recipes.h"
#include "probe/common/gen.h"

/* Where a gather or scatter has its offsets, and how it reads them. */
FIELD(SCATTER, ZM, 0, 5)
FIELD(SCATTER, PG, 5, 3)
FIELD(SCATTER, SCALE, 8, 2)
FIELD(SCATTER, WIDE_LANES, 10, 1)
FIELD(SCATTER, WIDE_OFFSETS, 11, 1)
FIELD(SCATTER, SIGNED, 12, 1)

static bool sve_stores(uint32_t insn)
{
    return a64_field(insn, 31, 29) == 7;
}

static uint64_t sve_first_active(CPUARMState *env, uint64_t how, uint64_t base)
{
    const uint64_t *lanes = env->vfp.zregs[FIELD_EX64(how, SCATTER, ZM)].d;
    const uint64_t *active = env->vfp.pregs[FIELD_EX64(how, SCATTER, PG)].p;
    unsigned step = FIELD_EX64(how, SCATTER, WIDE_LANES) ? 8 : 4, byte = 0;
    uint64_t offset;

    while (byte < ARM_MAX_VQ * 16 && !(active[byte / 64] >> byte % 64 & 1)) {
        byte += step;
    }
    byte %= ARM_MAX_VQ * 16;
    offset = lanes[byte / 8] >> byte % 8 * 8;
    if (!FIELD_EX64(how, SCATTER, WIDE_OFFSETS)) {
        offset = FIELD_EX64(how, SCATTER, SIGNED) ? (uint64_t)(int32_t)offset
                                                  : (uint32_t)offset;
    }
    return base + (offset << FIELD_EX64(how, SCATTER, SCALE));
}

static void sve_note_access(DisasContext *s, TCGv_i64 address, unsigned size)
{
    AccessKind kind = sve_stores(s->insn) ? ACCESS_STORE : ACCESS_LOAD;
    Recipe *recipe = probe_gen_recipe(s->probe);

    if (recipe) {
        recipe->size[kind] = MIN(size, LINE_BYTES);
    }
    probe_gen_access(s->probe, kind, address);
}

/* By how many bits' worth ST1 narrows its elements. */
static unsigned sve_narrowing(uint32_t insn)
{
    unsigned group = a64_field(insn, 15, 13);

    return sve_stores(insn) &&
                   (group == 2 || (group == 7 && !a64_bit(insn, 20)))
               ? a64_field(insn, 22, 21) - a64_field(insn, 24, 23)
               : 0;
}

void probe_arm_gen_sve_access(DisasContext *s, TCGv_i64 base, int offset,
                              unsigned size)
{
    if (s->probe) {
        TCGv_i64 address = tcg_temp_new_i64();

        tcg_gen_addi_i64(address, base, offset);
        sve_note_access(s, address, size >> sve_narrowing(s->insn));
    }
}

static uint64_t sve_scatter_offsets(uint32_t insn)
{
    bool stores = sve_stores(insn);
    unsigned group = a64_field(insn, 15, 13);
    bool extends = stores ? group >= 4 && group % 2 == 0 : group < 4;
    bool wide = !stores      ? a64_bit(insn, 30)
                : group == 5 ? a64_field(insn, 22, 21) != 3
                             : !a64_bit(insn, 22);
    uint64_t how = FIELD_DP64(0, SCATTER, WIDE_LANES, wide);

    how = FIELD_DP64(how, SCATTER, WIDE_OFFSETS, wide && !extends);
    return FIELD_DP64(how, SCATTER, SIGNED,
                      extends && a64_bit(insn, stores ? 14 : 22));
}

void probe_arm_gen_sve_scatter(DisasContext *s, TCGv_i64 base, int zm,
                               int scale, unsigned size)
{
    static TCGHelperInfo info =
        PROBE_CALLEE("sve_first_active", TCG_CALL_NO_RWG, i64, 2);
    Recipe *recipe = probe_gen_recipe(s->probe);
    TCGv_i64 address = base;

    if (recipe) {
        uint64_t how = sve_scatter_offsets(s->insn);

        how = FIELD_DP64(how, SCATTER, ZM, zm);
        how = FIELD_DP64(how, SCATTER, PG, a64_field(s->insn, 12, 10));
        how = FIELD_DP64(how, SCATTER, SCALE, scale);
        address = tcg_temp_new_i64();
        tcg_gen_call3(sve_first_active, &info, tcgv_i64_temp(address),
                      tcgv_ptr_temp(tcg_env), probe_word(how),
                      tcgv_i64_temp(base));
        recipe->form |= FORM_SCATTERED;
        recipe->operation = OP_COMPLEX;
        recipe_address(recipe, OPERAND_VECTOR + zm, OPERAND_NONE);
    }
    sve_note_access(s, address, size);
}

/* The power of two of the bytes in a lane. */
static unsigned sve_lane_size(uint32_t insn)
{
    /* By a load's type, which says how it widens what it reads. */
    static const uint8_t widened[16] = {0, 1, 2, 3, 3, 1, 2, 3,
                                        3, 2, 2, 3, 3, 2, 1, 3};
    unsigned group = a64_field(insn, 15, 13), size = a64_field(insn, 24, 23);
    unsigned scattered =
        2 + FIELD_EX64(sve_scatter_offsets(insn), SCATTER, WIDE_LANES);

    switch (a64_field(insn, 31, 29)) {
    case 4: /* LD1R, or a gather */
        return a64_bit(insn, 22) && group >= 4 ? widened[4 * size + group % 4]
                                               : scattered;
    case 5:
        return group / 2 == 1 || group == 5 ? widened[a64_field(insn, 24, 21)]
                                            : size;
    case 6:
        return scattered;
    case 7:
        return group / 2 == 1 || group == 7 ? size + sve_narrowing(insn)
                                            : scattered;
    default:
        return a64_field(insn, 23, 22);
    }
}

/* Of a longer vector than N2's, this sees the first 64 bytes. */
static TCGv_i64 sve_load_predicate(int number)
{
    TCGv_i64 predicate = tcg_temp_new_i64();

    tcg_gen_ld_i64(predicate, tcg_env,
                   offsetof(CPUARMState, vfp.pregs[number]));
    return predicate;
}

#define LANES_OF(s) \
    PROBE_AT(retire.timing.observer.lanes[(s)->base.num_insns - 1])

void probe_arm_gen_sve_lanes(DisasContext *s)
{
    static const uint64_t lanes[4] = {UINT64_MAX, UINT64_MAX / 3,
                                      UINT64_MAX / 15, UINT64_MAX / 255};
    uint64_t all = lanes[sve_lane_size(s->insn) % 4] &
                   MAKE_64BIT_MASK(0, MIN(MAX(s->vl, 16), 64));
    TCGv_i64 active = sve_load_predicate(a64_field(s->insn, 12, 10));
    TCGv_i64 full = tcg_temp_new_i64();

    tcg_gen_andi_i64(active, active, all);
    tcg_gen_setcondi_i64(TCG_COND_EQ, full, active, all);
    tcg_gen_setcondi_i64(TCG_COND_NE, active, active, 0);
    tcg_gen_add_i64(active, active, full);
    tcg_gen_st8_i64(active, LANES_OF(s));
    if (probe_gen_recipe(s->probe)->facts[1] == SIGNAL_FIRST_FAULT_LOADS) {
        s->probe->before = sve_load_predicate(FFR_PRED_NUM);
    }
}

void probe_arm_gen_sve_cut(DisasContext *s)
{
    TCGv_i64 cut = sve_load_predicate(FFR_PRED_NUM);
    TCGv_i64 lanes = tcg_temp_new_i64();

    tcg_gen_setcond_i64(TCG_COND_NE, cut, cut, s->probe->before);
    tcg_gen_muli_i64(cut, cut, LANES_CUT);
    tcg_gen_ld8u_i64(lanes, LANES_OF(s));
    tcg_gen_or_i64(lanes, lanes, cut);
    tcg_gen_st8_i64(lanes, LANES_OF(s));
}
