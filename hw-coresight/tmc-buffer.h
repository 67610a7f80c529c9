/*
 * A TMC's circular buffer: its own RAM, a flat range of system RAM, or pages
 * that a scatter-gather table lists. The caller holds the TMC's lock.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_TMC_BUFFER_H
#define HW_CORESIGHT_TMC_BUFFER_H

#include "hw-coresight/tmc.h"

#define TMC_RRD_EMPTY 0xffffffff

/* These two return false after a memory error, which they report. */
bool tmc_buffer_start(Tmc *tmc);
bool tmc_buffer_store(Tmc *tmc, const uint8_t *frames, size_t size);

/* How many words are unread. Under scatter-gather the TMC cannot tell: 0. */
uint32_t tmc_buffer_level(const Tmc *tmc);

/* Take the oldest word from the TMC's own RAM. */
uint32_t tmc_buffer_pop(Tmc *tmc);

#endif
