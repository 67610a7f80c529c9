/*
 * Shared folders come over virtio-fs: one mount holds them all, and each is
 * bound to its place. A user's kernel that lacks the driver gets them over 9p.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-system/init/shares.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "guest-system/init/protocol.h"
#include "guest-system/init/support.h"

#define NINEP "trans=virtio,version=9p2000.L,msize=512000,"

/* Beside the guest's own devices, where no share can cover them. */
#define ALL_SHARES "/dev/.shares"
#define COPY "/dev/.copy"

static bool all_mounted, has_virtiofs = true;

/* The first call is where a snapshot is taken, and where its guests go on. */
static bool mount_all(void)
{
    if (has_virtiofs && !all_mounted) {
        make_path(ALL_SHARES);
        all_mounted = mount(SHARES_TAG, ALL_SHARES, "virtiofs", 0, NULL) == 0;
        has_virtiofs = all_mounted;
        if (!has_virtiofs) {
            tell("the kernel lacks CONFIG_VIRTIO_FS, so shared folders use 9p, "
                 "whose limits are in the manual");
        }
    }
    return all_mounted;
}

static void unmount_all(void)
{
    umount(ALL_SHARES);
    rmdir(ALL_SHARES);
    all_mounted = false;
}

/* @options serve if it must go over 9p. */
static void mount_share(const char *path, const char *tag, unsigned long flags,
                        const char *options)
{
    char source[64];

    if (!mount_all()) {
        mount_at(path, "9p", tag, flags, options, "CONFIG_VIRTIO_FS");
        return;
    }
    snprintf(source, sizeof(source), ALL_SHARES "/%s", tag);
    mount_at(path, "virtiofs", source, MS_BIND, NULL, "CONFIG_VIRTIO_FS");
    must(mount(NULL, path, NULL, MS_REMOUNT | MS_BIND | flags, NULL), path);
}

void shares_mount_root(const char *path, const char *tag)
{
    mount_share(path, tag, MS_RDONLY, NINEP "cache=loose");
    unmount_all();
}

void shares_load_requests(Buffer *requests)
{
    mount_all();
    buffer_load(requests, ALL_SHARES "/" REQUESTS_FILE);
}

static void mount_copy(const char *path, const char *tag)
{
    struct stat top;

    mount_at(COPY, "tmpfs", "tmpfs", 0, NULL, "CONFIG_TMPFS");
    mount_share(COPY "/lower", tag, MS_RDONLY, NINEP "cache=loose");
    make_path(COPY "/upper");
    make_path(COPY "/work");
    must(stat(COPY "/lower", &top), path);
    chown(COPY "/upper", top.st_uid, top.st_gid);
    chmod(COPY "/upper", top.st_mode);
    mount_at(path, "overlay", "overlay", 0,
             "lowerdir=" COPY "/lower,upperdir=" COPY "/upper,workdir=" COPY
             "/work",
             "CONFIG_OVERLAY_FS");
    umount2(COPY, MNT_DETACH);
    rmdir(COPY);
}

static void mount_file(const char *path, const char *tag)
{
    if (mount_all()) {
        close(creat(path, 0444));
        mount_share(path, tag, MS_RDONLY, NULL);
    }
}

void shares_mount(Setup setup)
{
    /* Only mapped pages are cached, so a write goes straight through. */
    static const char uncached[] = NINEP "cache=mmap,directio";
    unsigned count = 0;

    for (const char *key = NULL; (key = next_key(setup, key));) {
        char tag[32];

        snprintf(tag, sizeof(tag), SHARE_TAG, count);
        if (strcmp(key, SETUP_SHARE) == 0) {
            mount_share(value_of(key), tag, 0, uncached);
        } else if (strcmp(key, SETUP_SHARE_RO) == 0) {
            mount_share(value_of(key), tag, MS_RDONLY, uncached);
        } else if (strcmp(key, SETUP_SHARE_COPY) == 0) {
            mount_copy(value_of(key), tag);
        } else if (strcmp(key, SETUP_SHARE_FILE) == 0) {
            mount_file(value_of(key), tag);
        } else {
            continue;
        }
        count++;
    }
    unmount_all();
}
