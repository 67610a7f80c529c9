/*
 * Turn a freshly booted kernel into a usable system.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_SYSTEM_INIT_SYSTEM_H
#define GUEST_SYSTEM_INIT_SYSTEM_H

#include <stdbool.h>

/* Load modules, mount everything and leave the initramfs. */
void system_start(void);

/* Open the port to the launcher. */
int system_open_port(void);

/* Whether files have filled one of the file systems that lie in memory. */
bool system_memory_is_full(void);

#endif
