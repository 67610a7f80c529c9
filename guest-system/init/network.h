/*
 * The guest's network interfaces.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_SYSTEM_INIT_NETWORK_H
#define GUEST_SYSTEM_INIT_NETWORK_H

void network_raise_loopback(void);

/* Give @interface the addresses that libslirp expects of its guest. */
void network_join(const char *interface);

#endif
