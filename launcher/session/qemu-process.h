/*
 * A running QEMU, with what it has printed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_SESSION_QEMU_PROCESS_H
#define LAUNCHER_SESSION_QEMU_PROCESS_H

#include <sys/types.h>

#include "launcher/boot/machine.h"
#include "launcher/session/saver.h"

typedef struct Output {
    int fd; /* -1 after its end */
    GString *text;
} Output;

typedef struct QemuProcess {
    pid_t pid;  /* 0 once it has ended */
    int status; /* from wait(), or 0 if we ended it */
    int port;
    int console_file;
    Output console; /* the guest's */
    Output log;     /* QEMU's own */
    bool resumed;   /* from a snapshot */
    char *snapshot; /* the path of the machine's, or NULL */
    Saver saver;
} QemuProcess;

/*
 * QEMU dies with the calling thread, however that ends. @requests holds frames
 * for init, and @gdb is a listening socket or -1. Unless it @may_resume, any
 * snapshot is replaced.
 */
void qemu_start(QemuProcess *qemu, const Machine *machine, GBytes *requests,
                int gdb, bool may_resume);

/* Take in what QEMU has printed or saved so far. Does not block. */
void qemu_read(QemuProcess *qemu);

/* Wait for the end of QEMU, which has @ended by itself or is told to now. */
void qemu_stop(QemuProcess *qemu, bool ended);

void qemu_clear(QemuProcess *qemu);

#endif
