/*
 * The initramfs, made for each boot: init, its setup file, and any modules.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_BOOT_INITRAMFS_H
#define LAUNCHER_BOOT_INITRAMFS_H

#include "launcher/boot/machine.h"

/* The body of FRAME_SETUP: what a snapshot leaves for each run to set up. */
GBytes *initramfs_late_setup(const Machine *machine);

/* Returns a descriptor. @requests holds frames for init, or is NULL. */
int initramfs_make(const Machine *machine, GBytes *requests);

#endif
