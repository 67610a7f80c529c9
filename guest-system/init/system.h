/*
 * Turn a freshly booted kernel into a usable system.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_SYSTEM_INIT_SYSTEM_H
#define GUEST_SYSTEM_INIT_SYSTEM_H

#include <stdbool.h>

#include "guest-system/init/setup.h"

/* Load modules and leave the initramfs. Returns the port to the launcher. */
int system_start(void);

/* Do what differs from run to run. @setup is the body of FRAME_SETUP. */
void system_finish(Setup setup);

/* Whether files have filled one of the file systems that lie in memory. */
bool system_memory_is_full(void);

#endif
