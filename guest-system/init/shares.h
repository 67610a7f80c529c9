/*
 * The host's folders in the guest.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_SYSTEM_INIT_SHARES_H
#define GUEST_SYSTEM_INIT_SHARES_H

#include "guest-system/init/buffer.h"
#include "guest-system/init/setup.h"

/* Mount the user's root tree, which must not change while the guest runs. */
void shares_mount_root(const char *path, const char *tag);

/* Append the contents of REQUESTS_FILE, which the launcher has shared. */
void shares_load_requests(Buffer *requests);

/* Mount each share that @setup names. */
void shares_mount(Setup setup);

#endif
