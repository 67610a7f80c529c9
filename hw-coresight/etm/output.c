/*
 * Sending the ETM's packets to the trace bus.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/etm/output.h"

#include "hw-coresight/atb.h"

static void send_locked(Etm *etm)
{
    uint32_t published = __atomic_load_n(&etm->published, __ATOMIC_ACQUIRE);
    uint32_t id = etm->regs.traceidr;

    if (published > etm->sent && id >= ATB_FIRST_ID && id <= ATB_LAST_ID) {
        atb_send(&etm->component, id, etm->encoder.bytes + etm->sent,
                 published - etm->sent);
    }
    etm->sent = published;
}

void etm_output_send(Etm *etm)
{
    pthread_mutex_lock(&etm->send_lock);
    send_locked(etm);
    pthread_mutex_unlock(&etm->send_lock);
}

void etm_output_drain(Etm *etm)
{
    pthread_mutex_lock(&etm->send_lock);
    send_locked(etm);
    etm->encoder.length = etm->published = etm->sent = 0;
    pthread_mutex_unlock(&etm->send_lock);
}
