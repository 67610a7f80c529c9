/*
 * Asks a server as a guest would. It shares one folder, as "mine".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_SHARE_TESTS_RIG_H
#define HW_SHARE_TESTS_RIG_H

#include <errno.h>
#include <fcntl.h>
#include <linux/fuse.h>

#include "hw-share/server.h"

extern ShareServer *server;

void share(const char *folder, ShareAccess access);

/* Each of these returns the reply's error. */
int ask(uint32_t opcode, uint64_t node, const void *body, size_t size);
int look_up(uint64_t node, const char *name);
int open_node(uint64_t node, uint32_t flags);

/* What follows the header of the last reply. */
const void *answer(void);

/* The node of a name that must exist. */
uint64_t find(uint64_t node, const char *name);
void forget_once(uint64_t node);

#endif
