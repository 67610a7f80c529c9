/*
 * The ETM's output buffer. The CPU's thread fills it without a lock and sends
 * it in batches; a sink's flush may send from another thread.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_ETM_OUTPUT_H
#define HW_CORESIGHT_ETM_OUTPUT_H

#include "hw-coresight/etm/etm.h"

/* CPUs that share a sink would wait for its lock with smaller batches. */
#define ETM_BATCH_SIZE 4096

/* A TRBE has no lock, and its interrupt at a wrap must not be much too late. */
#define ETM_RAW_BATCH_SIZE 512

/* No more than this is encoded from one call that publishes to the next. */
#define ETM_MAX_STEP 256

_Static_assert(ETM_BATCH_SIZE + 2 * ETM_MAX_STEP <= ETM_BUFFER_SIZE,
               "a step must fit behind a batch");

/* Any thread: send what is published. */
void etm_output_send(Etm *etm);

/* The CPU's thread: send what is published, which is all, and start again. */
void etm_output_drain(Etm *etm);

/* The CPU's thread: publish the encoded packets, and send a full batch. */
static inline void etm_output_publish(Etm *etm)
{
    uint32_t length = etm->encoder.length;

    etm->trace.bytes_since_sync += length - etm->published;
    etm->trace.bytes_since_overflow += length - etm->published;
    __atomic_store_n(&etm->published, length, __ATOMIC_RELEASE);
    if (length >= (etm->sink.is_raw ? ETM_RAW_BATCH_SIZE : ETM_BATCH_SIZE)) {
        etm_output_drain(etm);
    }
}

#endif
