/*
 * A kernel that spins until another CPU has done something.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_COMMON_SPIN_WAIT_H
#define PROBE_COMMON_SPIN_WAIT_H

#include "exec/translator.h"

/* The instruction being translated is the kernel's PAUSE, YIELD or WFE. */
void probe_gen_spin_wait(const DisasContextBase *db);

#endif
