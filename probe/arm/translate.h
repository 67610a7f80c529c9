/*
 * What the A64 translator calls. DisasContext.probe is NULL, and none of these
 * generates code, unless the block is counted or traced.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_ARM_TRANSLATE_H
#define PROBE_ARM_TRANSLATE_H

#include "target/arm/tcg/translate.h"

void probe_arm_gen_begin(DisasContext *s, CPUARMState *env, TCGv_i64 cpu_pc);
void probe_arm_gen_insn_start(DisasContext *s);

/* s->insn is known, and has no code yet; and then has all of it. */
void probe_arm_gen_insn(DisasContext *s);
void probe_arm_gen_insn_done(DisasContext *s);

/* SVE, before the helper that moves @size bytes at @base and @offset. */
void probe_arm_gen_sve_access(DisasContext *s, TCGv_i64 base, int offset,
                              unsigned size);

/* The same for elements of @size bytes, at @base and Z@zm << @scale. */
void probe_arm_gen_sve_scatter(DisasContext *s, TCGv_i64 base, int zm,
                               int scale, unsigned size);

/* Before a predicated instruction that is modelled; after a first-fault load.
 */
void probe_arm_gen_sve_lanes(DisasContext *s);
void probe_arm_gen_sve_cut(DisasContext *s);

/* The block leaves by goto_tb number @exit, @diff bytes from s->pc_curr. */
void probe_arm_gen_goto_tb(DisasContext *s, int exit, int64_t diff);

/* First in tb_stop; after a WFI that did not wait; and last in tb_stop. */
void probe_arm_gen_stop(DisasContext *s);
void probe_arm_gen_awake(DisasContext *s);
void probe_arm_gen_end(DisasContext *s);

#endif
