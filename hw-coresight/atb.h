/*
 * The trace bus. Trace crosses it within one call, on the thread of its
 * source. A source holds its own lock while it sends and a sink takes its own
 * to store, so a sink must not hold its lock while it asks for a flush.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_ATB_H
#define HW_CORESIGHT_ATB_H

#include "hw-coresight/component.h"
#include "hw-coresight/sink.h"

/* The other IDs are reserved for the formatter. */
#define ATB_FIRST_ID 0x01
#define ATB_LAST_ID 0x6f

static inline bool atb_id_is_valid(uint32_t id)
{
    return id >= ATB_FIRST_ID && id <= ATB_LAST_ID;
}

/* The wiring must have no cycle. */
void atb_connect(CsComponent *from, unsigned output, CsComponent *to,
                 unsigned input);

void atb_send(CsComponent *source, uint8_t id, const uint8_t *data,
              size_t length);

/* The output of @source. It drops the trace of a reserved ID. */
TraceSink atb_output(CsComponent *source);

/* Ask every source upstream of @c to flush, or to sync. */
void atb_flush(CsComponent *c);
void atb_request_sync(CsComponent *c);

#endif
