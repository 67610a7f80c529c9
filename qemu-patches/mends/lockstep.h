/*
 * When a virtio device's property "lockstep" is on, the vCPU stays in its
 * doorbell write until the queue is served.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_PATCHES_MENDS_LOCKSTEP_H
#define QEMU_PATCHES_MENDS_LOCKSTEP_H

#include "block/aio-wait.h"
#include "hw/virtio/virtio.h"

/* @in_use is the queue's number of requests under way. */
static inline void lockstep_wait(const VirtIODevice *vdev,
                                 const unsigned *in_use)
{
    if (vdev->lockstep) {
        AIO_WAIT_WHILE_UNLOCKED(NULL, *in_use && !vdev->broken);
    }
}

#endif
