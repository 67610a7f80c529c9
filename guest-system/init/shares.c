/*
 * Shared folders come over virtio-fs: one mount holds them all, and each is
 * bound to its place. A user's kernel that lacks the driver gets them over 9p.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-system/init/shares.h"

#include <stdio.h>
#include <sys/mount.h>
#include <unistd.h>

#include "guest-system/init/protocol.h"
#include "guest-system/init/support.h"

#define NINEP "trans=virtio,version=9p2000.L,msize=512000,"

/* Beside the guest's own devices, where no share can cover it. */
#define ALL_SHARES "/dev/.shares"

static bool has_virtiofs;

void shares_mount_root(const char *path, const char *tag)
{
    mount_at(path, "9p", tag, MS_RDONLY, NINEP "cache=loose",
             "CONFIG_9P_FS and CONFIG_NET_9P_VIRTIO");
}

static void mount_all(void)
{
    make_path(ALL_SHARES);
    has_virtiofs = mount(SHARES_TAG, ALL_SHARES, "virtiofs", 0, NULL) == 0;
    if (!has_virtiofs) {
        tell("the kernel lacks CONFIG_VIRTIO_FS, so shared folders use 9p, "
             "whose limits are in the manual");
    }
}

void shares_mount(const char *path, bool read_only)
{
    static unsigned count;
    unsigned long flags = read_only ? MS_RDONLY : 0;
    char tag[32], source[64];

    if (!count) {
        mount_all();
    }
    snprintf(tag, sizeof(tag), SHARE_TAG, count++);
    if (!has_virtiofs) {
        /* Only mapped pages are cached, so a write goes straight through. */
        mount_at(path, "9p", tag, flags, NINEP "cache=mmap,directio",
                 "CONFIG_VIRTIO_FS");
        return;
    }
    snprintf(source, sizeof(source), ALL_SHARES "/%s", tag);
    mount_at(path, "virtiofs", source, MS_BIND, NULL, "CONFIG_VIRTIO_FS");
    must(mount(NULL, path, NULL, MS_REMOUNT | MS_BIND | flags, NULL), path);
}

void shares_finish(void)
{
    umount(ALL_SHARES);
    rmdir(ALL_SHARES);
}
