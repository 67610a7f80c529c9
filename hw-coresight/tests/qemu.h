/*
 * Drives the built QEMU with no guest kernel: registers and memory through the
 * qtest protocol, and the machine through QMP. Its log goes to qemu.log.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_TESTS_QEMU_H
#define HW_CORESIGHT_TESTS_QEMU_H

#include <stdint.h>

#include "launcher/tests/drive.h"

typedef struct Qemu Qemu;

/* A virt machine with one CPU. @arguments are split at spaces. */
Qemu *qemu_start(const char *arguments);
void qemu_quit(Qemu *qemu);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Qemu, qemu_quit)

uint32_t readl(Qemu *qemu, uint64_t address);
uint64_t readq(Qemu *qemu, uint64_t address);
void writel(Qemu *qemu, uint64_t address, uint32_t value);
void writeq(Qemu *qemu, uint64_t address, uint64_t value);

/* Wait until a register has this value. */
void await_value(Qemu *qemu, uint64_t address, uint32_t value);

/* Run a command, with ' for " in its JSON @arguments, until @reply comes. */
void qmp(Qemu *qemu, const char *command, const char *arguments,
         const char *reply);

#endif
