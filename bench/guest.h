/*
 * A guest that stays up and runs shell commands, so that many can take turns.
 * Any failure ends the benchmark.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef BENCH_GUEST_H
#define BENCH_GUEST_H

#include <gio/gio.h>

#include "bench/cases.h"
#include "bench/workloads.h"

#define GUEST_CPUS 2

typedef struct Guest Guest;

/*
 * @work becomes the shell's $work. The guest starts from a snapshot and works
 * in the host's @folder; or, if that is NULL, boots and works in its memory.
 */
Guest *guest_start(const char *board, const Case *how, const char *folder,
                   int work);
void guest_finish(Guest *guest);

/* The one line that @command prints. */
char *guest_ask(Guest *guest, const char *command);

void guest_prepare(Guest *guest, const Workload *workload);

/* The seconds that @command takes, by the clock that the options choose. */
double guest_time(Guest *guest, const char *command);
double guest_time_by_wall(Guest *guest, const char *command);

/* The instructions that @command retires, in the kernel too. */
double guest_count(Guest *guest, const char *command);

/* The bytes that QEMU has written to, guest RAM and translated code aside. */
double guest_host_memory(const Guest *guest);

/*
 * The seconds of `perfboard run -- true`, or the same with QEMU's defaults.
 * With no @cache for snapshots, it is a real boot.
 */
double guest_time_boot(const char *board, bool plain, const char *cache);

#endif
