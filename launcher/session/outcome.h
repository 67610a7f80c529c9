/*
 * How a command in the guest ended, and what the user should hear about it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_SESSION_OUTCOME_H
#define LAUNCHER_SESSION_OUTCOME_H

#include <glib.h>
#include <stdbool.h>

#include "launcher/session/qemu-process.h"

typedef enum {
    ENDING_EXITED,      /* the command did */
    ENDING_STOPPED,     /* the guest or QEMU did, before the command */
    ENDING_TIMED_OUT,   /* the user's limit */
    ENDING_NO_BOOT,     /* our limit for a boot */
    ENDING_HUNG,        /* the kernel warned, and then init fell silent */
    ENDING_INTERRUPTED, /* by a signal to the launcher */
} Ending;

typedef struct Outcome {
    /* What happened */
    char *command; /* its words, with spaces between */
    Ending ending;
    bool booted;
    int command_status; /* or, if interrupted, the signal's */
    unsigned timeout;
    unsigned taint;
    unsigned report; /* the flags of the ExitReport */
    GString *output; /* if it was relayed, only its end */
    GString *kernel_log;

    /* What outcome_judge() makes of it */
    int status;         /* for `perfboard run` */
    bool our_fault;     /* the user's or QEMU's, not the kernel's */
    bool warned;        /* even if that is allowed */
    bool misused;       /* a device reported a guest's error */
    char *data_lost;    /* the file and the cause, if a share lost a write */
    char *problem;      /* one line, or NULL if the guest stayed healthy */
    char *evidence;     /* the warning or the console's tail; may be empty */
    const char *advice; /* the run's last line, or NULL */
    GString *notes;     /* lines from init and from the devices */
} Outcome;

Outcome *outcome_new(void);
void outcome_free(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)

/* Judge by what QEMU has printed since the last call, which is then dropped. */
void outcome_judge(Outcome *outcome, const Machine *machine, QemuProcess *qemu);

/* The first line of a kernel's report of a fault in @log, or NULL. */
const char *outcome_find_fault(const char *log);

/* The exit status for `git bisect run`. */
int outcome_for_bisect(const Outcome *outcome);

#endif
