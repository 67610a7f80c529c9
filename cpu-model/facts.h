/*
 * The exact signals of BANK_FACTS. They do not depend on a timing model, but
 * are counted beside one because they need each instruction and its addresses.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_FACTS_H
#define CPU_MODEL_FACTS_H

#include "cpu-model/block.h"

/* @insn of the modelled @block has left its @addresses, and now retires. */
void facts_count(uint64_t *counts, const Block *block, const BlockInsn *insn,
                 const uint64_t *addresses, bool store_failed);

#endif
