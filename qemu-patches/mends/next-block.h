/*
 * The way from one block to the next, where QEMU cannot link the two: after a
 * return, an indirect branch or a jump to another page.
 *
 * QEMU calls a helper there, which nearly always finds the block in the CPU's
 * jump cache. That call is a sixth of a usual program's time, so generated code
 * looks into the cache itself.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_PATCHES_MENDS_NEXT_BLOCK_H
#define QEMU_PATCHES_MENDS_NEXT_BLOCK_H

#include "tcg/tcg.h"

/*
 * Go to the block for what cpu_get_tb_cpu_state() would give, if it is in the
 * cache. Otherwise fall through, to tcg_gen_lookup_and_goto_ptr().
 */
void next_block_gen(TCGv_i64 pc, TCGv_i64 cs_base, TCGv_i64 flags);

#endif
