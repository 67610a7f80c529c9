/*
 * What every part of the guest's init needs: messages, small files and mounts.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_SYSTEM_INIT_SUPPORT_H
#define GUEST_SYSTEM_INIT_SUPPORT_H

#include <stddef.h>

/* Tell the user, through the console. */
__attribute__((format(printf, 1, 2))) void tell(const char *format, ...);

/* Tell the user and power off. */
__attribute__((noreturn, format(printf, 1, 2))) void give_up(const char *format,
                                                             ...);

/* Give up if a system call failed; otherwise return its result. */
int must(int result, const char *what);

/* The start of a small file as a string, empty if it cannot be read. */
char *read_text(const char *path, char *text, size_t size);

/* Give up for want of this option of the kernel. */
__attribute__((noreturn)) void lacks(const char *option);

/* Create a folder and its parents. */
void make_path(const char *path);

/* @option names the kernel's support for @type; NULL if we can do without. */
void mount_at(const char *path, const char *type, const char *source,
              unsigned long flags, const char *data, const char *option);

#endif
