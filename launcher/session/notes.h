/*
 * What init and the devices have to tell the user, beside the verdict.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_SESSION_NOTES_H
#define LAUNCHER_SESSION_NOTES_H

#include "launcher/session/outcome.h"

/* Fill the outcome's notes, and what they say of misuse and of lost data. */
void notes_collect(Outcome *outcome, const Machine *machine,
                   const QemuProcess *qemu);

#endif
