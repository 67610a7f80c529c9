/*
 * A guest that runs commands, one after another.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_SESSION_GUEST_H
#define LAUNCHER_SESSION_GUEST_H

#include "launcher/session/outcome.h"
#include "launcher/session/relay.h"

typedef struct Job {
    char *const *argv;
    char *const *environment;
    const char *folder;
    unsigned flags;   /* EXEC_* */
    unsigned timeout; /* in seconds, or 0 */

    /*
     * For the one job of `perfboard run`. Its timeout includes the boot, and
     * QEMU ends with it. With no relay, the output goes into the outcome.
     */
    Relay *relay;
} Job;

typedef struct Guest Guest;

/* It boots for its first job. @gdb is a listening socket or -1. */
Guest *guest_new(const Machine *machine, int gdb);

/* If the outcome has a problem, the guest is fit for no more jobs. */
Outcome *guest_run(Guest *guest, const Job *job);

void guest_free(Guest *guest);

#endif
