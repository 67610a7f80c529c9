/*
 * Sending the ETM's packets to its sink.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/etm/output.h"

static void etm_output_send_locked(Etm *etm)
{
    uint32_t published = __atomic_load_n(&etm->published, __ATOMIC_ACQUIRE);

    if (published > etm->sent) {
        etm->sink.write(etm->sink.opaque, etm->regs.traceidr,
                        etm->encoder.bytes + etm->sent, published - etm->sent);
    }
    etm->sent = published;
}

void etm_output_send(Etm *etm)
{
    pthread_mutex_lock(&etm->send_lock);
    etm_output_send_locked(etm);
    pthread_mutex_unlock(&etm->send_lock);
}

void etm_output_drain(Etm *etm)
{
    pthread_mutex_lock(&etm->send_lock);
    etm_output_send_locked(etm);
    etm->encoder.length = etm->published = etm->sent = 0;
    pthread_mutex_unlock(&etm->send_lock);
}

/* Only its CPU can write to a TRBE, whose batch is small. */
void etm_machine_stopped(Etm *etm)
{
    if (!etm->sink.is_raw) {
        etm_output_drain(etm);
    }
}
