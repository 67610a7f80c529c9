/*
 * What differs between the guest architectures.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_BOARD_ARCH_H
#define LAUNCHER_BOARD_ARCH_H

typedef struct Arch {
    const char *name;
    const struct Arch *other;
    unsigned elf_machine;
    const char *default_board;
    const char *kernel_image; /* within a kernel's build folder */
    const char *console;
    const char *console_option; /* the kernel's driver for it */
    const char *transport;      /* the last word of a virtio device's name */
    const char *transport_bus;  /* the QEMU type that has its ioeventfd */
} Arch;

extern const Arch arch_x86_64, arch_aarch64;

/* Fails, naming the nearest, if there is none. */
const Arch *arch_find(const char *name);

#endif
