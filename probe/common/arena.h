/*
 * Memory that lives as long as translated code does.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_COMMON_ARENA_H
#define PROBE_COMMON_ARENA_H

/* Only while translating. @size is small, and a multiple of 8. */
void *probe_arena_alloc(size_t size);

#endif
