/*
 * The host's folders in the guest.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_SYSTEM_INIT_SHARES_H
#define GUEST_SYSTEM_INIT_SHARES_H

#include <stdbool.h>

/* Mount the user's root tree, which must not change while the guest runs. */
void shares_mount_root(const char *path, const char *tag);

/* Mount the next of the launcher's shared folders. */
void shares_mount(const char *path, bool read_only);

/* After the last of them. */
void shares_finish(void);

#endif
