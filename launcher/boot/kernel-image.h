/*
 * The forms that a user's kernel image may have.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_BOOT_KERNEL_IMAGE_H
#define LAUNCHER_BOOT_KERNEL_IMAGE_H

#include "launcher/board/arch.h"

/*
 * The architecture of the image at @path. If QEMU could not boot it as it is,
 * and @unpacked is not NULL, set that to a descriptor of one that it can.
 */
const Arch *kernel_image_open(const char *path, int *unpacked);

#endif
