/*
 * What init and the devices have to tell the user, beside the verdict.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_SESSION_NOTES_H
#define LAUNCHER_SESSION_NOTES_H

#include "launcher/session/outcome.h"

/* Fill the outcome's notes, and say whether a device was misused. */
void notes_collect(Outcome *outcome, const Machine *machine,
                   const QemuProcess *qemu);

#endif
