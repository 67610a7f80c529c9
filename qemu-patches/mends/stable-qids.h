/*
 * The identities of shared files. When virtio-9p's property "stable-qids" is
 * on, they owe nothing to the host's inode numbers or times.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_PATCHES_MENDS_STABLE_QIDS_H
#define QEMU_PATCHES_MENDS_STABLE_QIDS_H

#include "hw/9pfs/9p.h"

/* The fast map keeps the inode's number. The full map counts files instead. */
static inline bool qid_needs_full_map(const V9fsState *s, int fast_map_error)
{
    return fast_map_error == -ENFILE || s->fsconf.stable_qids;
}

/* Linux would not cache a file whose version is 0. */
static inline void qid_settle_version(const V9fsState *s, V9fsQID *qid)
{
    if (s->fsconf.stable_qids) {
        qid->version = 1;
    }
}

#endif
