/*
 * The socket on which QEMU waits for gdb.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_SESSION_DEBUGGER_H
#define LAUNCHER_SESSION_DEBUGGER_H

#include "launcher/boot/machine.h"

/* Listen where --gdb says, print the line to paste, and return the socket. */
int debugger_listen(const Machine *machine);

#endif
