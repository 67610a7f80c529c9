/*
 * The cache of booted machines. Each was saved before its guest had heard of
 * any command or shared folder. A cache that fails only ever costs a boot.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_BOOT_SNAPSHOT_H
#define LAUNCHER_BOOT_SNAPSHOT_H

#include "launcher/boot/machine.h"

/* What QEMU printed until the snapshot was taken. */
typedef struct BootLogs {
    GBytes *console, *log;
} BootLogs;

/* The file for this machine's snapshot, or NULL if it must really boot. */
char *snapshot_path(const Machine *machine);

/* A descriptor for QEMU to load, or -1 if the file is missing or damaged. */
int snapshot_open(const char *path, BootLogs *logs);

bool snapshot_can_store(const char *path);

/* Keep what QEMU has saved to @fd, and drop the least used beyond the limit. */
void snapshot_store(const char *path, int fd, const BootLogs *logs);

#endif
