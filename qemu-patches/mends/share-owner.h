/*
 * The owner of a shared folder. When virtio-9p's property "owner" is set, the
 * user who runs QEMU has that uid in the guest, and owns all that it creates.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_PATCHES_MENDS_SHARE_OWNER_H
#define QEMU_PATCHES_MENDS_SHARE_OWNER_H

#include "hw/9pfs/9p.h"

static inline bool share_has_owner(const V9fsState *s)
{
    return s->fsconf.owner != UINT32_MAX;
}

static inline uint32_t share_guest_uid(const V9fsState *s, uid_t uid)
{
    return share_has_owner(s) && uid == geteuid() ? s->fsconf.owner : uid;
}

static inline uid_t share_creator_uid(const V9fsState *s, uid_t uid)
{
    return share_has_owner(s) ? geteuid() : uid;
}

/* Translate a chown, so that giving a file to its owner succeeds. */
static inline void share_host_ids(const V9fsState *s, V9fsIattr *attr)
{
    if (share_has_owner(s) && (uint32_t)attr->uid == s->fsconf.owner) {
        attr->uid = (int32_t)geteuid();
    }
    if (share_has_owner(s) && (uint32_t)attr->gid == s->fsconf.owner) {
        attr->gid = (int32_t)getegid();
    }
}

#endif
