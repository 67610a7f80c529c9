/*
 * Errors and byte buffers for the guest's init, which has only libc.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_INIT_SUPPORT_H
#define GUEST_TESTS_INIT_SUPPORT_H

#include <stddef.h>
#include <sys/types.h>

/* Tell the user, through the console. */
__attribute__((format(printf, 1, 2))) void tell(const char *format, ...);

/* Tell the user and power off. */
__attribute__((noreturn, format(printf, 1, 2))) void give_up(const char *format,
                                                             ...);

/* Give up if a system call failed; otherwise return its result. */
int must(int result, const char *what);

/* Bytes go in at the end and come out at the start. */
typedef struct Buffer {
    char *memory;
    char *data;
    size_t size;
    size_t capacity;
} Buffer;

void buffer_append(Buffer *buffer, const void *data, size_t size);
void buffer_drop(Buffer *buffer, size_t size);

/* Append the result of one read(), and return that result. */
ssize_t buffer_read(Buffer *buffer, int fd);

/* Append a whole file, if it exists. */
void buffer_load(Buffer *buffer, const char *path);

/* The start of a small file as a string, empty if it cannot be read. */
char *read_text(const char *path, char *text, size_t size);

#endif
