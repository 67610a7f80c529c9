/*
 * Drives the built QEMU, or the one in the folder $PERFBOARD_QEMU: registers
 * and memory through the qtest protocol, and the machine through QMP.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TESTS_QEMU_H
#define TESTS_QEMU_H

#include <stdint.h>

#include "tests/drive.h"

typedef struct Qemu Qemu;

char *qemu_path(const char *arch);

/* A key of the [board] group in this architecture's first board. */
char *qemu_board_value(const char *arch, const char *key);

/*
 * That board's machine type and CPU, with 256 MiB and no other option of the
 * board's. @arguments are split as a shell would, and the folder
 * `build` in them is the build folder. The chardev `console` is for a UART.
 */
Qemu *qemu_start(const char *arch, const char *arguments);

/* The same, going on from the snapshot of this @name in tests/snapshots/. */
Qemu *qemu_start_stored(const char *arch, const char *arguments,
                        const char *name);

/* The same, in the QEMU that also has the units of probe/tests/. */
Qemu *qemu_start_with_loggers(const char *arch, const char *arguments);

void qemu_quit(Qemu *qemu);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Qemu, qemu_quit)

/* Save the running machine to the file `state`, and go on in a new QEMU. */
void qemu_migrate(Qemu *qemu);

/* The lines of QEMU's log that start with @prefix, a pattern. */
char *qemu_log_lines(const char *prefix);

/* The lines in which our devices have reported the guest's errors. */
char *qemu_complaints(void);
void qemu_expect_complaints(const char *expected);

uint8_t readb(Qemu *qemu, uint64_t address);
uint32_t readl(Qemu *qemu, uint64_t address);
uint64_t readq(Qemu *qemu, uint64_t address);
void writel(Qemu *qemu, uint64_t address, uint32_t value);
void writeq(Qemu *qemu, uint64_t address, uint64_t value);

/* Wait until a register has this value. */
void await_value(Qemu *qemu, uint64_t address, uint32_t value);

/* Wait until a loop that counts its rounds there has made many more. */
void await_progress(Qemu *qemu, uint64_t address);

/* Run a command, with ' for " in its JSON @arguments, until @reply comes. */
void qmp(Qemu *qemu, const char *command, const char *arguments,
         const char *reply);

/*
 * Type @keys on the console, and wait for a line that starts with @answer. A
 * failed selftest or a kernel's warning before that fails the test.
 */
void qemu_type(Qemu *qemu, const char *keys, const char *answer);

#endif
