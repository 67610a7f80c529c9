/*
 * The ETM's output buffer. The CPU's thread fills it without a lock and sends
 * it in batches; a sink's flush may send from another thread.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_ETM_OUTPUT_H
#define HW_CORESIGHT_ETM_OUTPUT_H

#include "hw-coresight/etm/etm.h"

/* A TRBE has no lock, and its interrupt at a wrap must not be much too late. */
#define ETM_RAW_BATCH_SIZE 512

/*
 * A snapshot holds this much of the buffer, and less than a raw batch of it is
 * in use: see etm_machine_stopped().
 */
#define ETM_SAVED_SIZE 1024

_Static_assert(ETM_RAW_BATCH_SIZE <= ETM_SAVED_SIZE,
               "a snapshot must hold what a TRBE has not been sent");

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
