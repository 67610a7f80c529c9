/*
 * What the guest can say about its own state.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_SYSTEM_INIT_HEALTH_H
#define GUEST_SYSTEM_INIT_HEALTH_H

#include <stdint.h>

#include "guest-system/init/buffer.h"

/* Append the lines that the kernel has logged since the last call. */
void health_kernel_log(Buffer *lines);

uint32_t health_taint(void);

/* List the user's processes on the console, with where each one waits. */
void health_list_tasks(void);

#endif
