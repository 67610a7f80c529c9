/*
 * The guest architectures.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/board/arch.h"

#include <elf.h>

#include "launcher/cli/message.h"

const Arch arch_x86_64 = {
    .name = "x86_64",
    .other = &arch_aarch64,
    .elf_machine = EM_X86_64,
    .default_board = "icelake",
    .kernel_image = "arch/x86/boot/bzImage",
    .console = "ttyS0",
    .console_option = "CONFIG_SERIAL_8250_CONSOLE",
    .transport = "pci",
    .transport_bus = "virtio-pci",
};

const Arch arch_aarch64 = {
    .name = "aarch64",
    .other = &arch_x86_64,
    .elf_machine = EM_AARCH64,
    .default_board = "coresight",
    .kernel_image = "arch/arm64/boot/Image",
    .console = "ttyAMA0",
    .console_option = "CONFIG_SERIAL_AMBA_PL011_CONSOLE",
    .transport = "device",
    .transport_bus = "virtio-mmio",
};

const Arch *arch_find(const char *name)
{
    if (g_str_equal(name, arch_x86_64.name)) {
        return &arch_x86_64;
    }
    if (g_str_equal(name, arch_aarch64.name)) {
        return &arch_aarch64;
    }
    fatal_unknown("arch", name,
                  (const char *[]){arch_x86_64.name, arch_aarch64.name, NULL});
}
