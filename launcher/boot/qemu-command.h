/*
 * QEMU's command line for a machine.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_BOOT_QEMU_COMMAND_H
#define LAUNCHER_BOOT_QEMU_COMMAND_H

#include "launcher/boot/machine.h"

/*
 * The descriptors that the command expects. The console is its standard
 * output. Nothing has a name in the file system, so nothing is left behind.
 */
enum {
    QEMU_FD_PORT = 3,
    QEMU_FD_INITRAMFS,
    QEMU_FD_KERNEL,
    QEMU_FD_GDB,
    QEMU_FD_REQUESTS,
    QEMU_FD_SNAPSHOT,
    QEMU_FD_MONITOR,
    QEMU_FD_END
};

typedef enum {
    START_BOOT,
    START_TO_SAVE, /* wait for QMP's `cont`, and stop where a snapshot belongs
                    */
    START_RESUME,  /* from a snapshot */
} Start;

GStrv qemu_command(const Machine *machine, Start start);

#endif
