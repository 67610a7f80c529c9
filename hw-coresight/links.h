/*
 * The funnel, which merges up to eight trace streams, and the replicator,
 * which copies one stream to two outputs and filters each by trace ID.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_LINKS_H
#define HW_CORESIGHT_LINKS_H

#include "hw-coresight/component.h"

/* Either has two registers, at offsets 0 and 4. */
typedef struct CsSwitch {
    CsComponent component;
    uint32_t regs[2];
} CsSwitch;

void funnel_init(CsSwitch *funnel);
void replicator_init(CsSwitch *replicator);

#endif
