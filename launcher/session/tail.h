/*
 * Text of which only the end need be kept.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_SESSION_TAIL_H
#define LAUNCHER_SESSION_TAIL_H

#include <glib.h>

/* Append to @text, first dropping its older half if it is past @limit. */
static inline void tail_append(GString *text, const char *more, size_t size,
                               size_t limit)
{
    if (text->len > limit) {
        g_string_erase(text, 0, (gssize)(text->len - limit / 2));
    }
    g_string_append_len(text, more, (gssize)size);
}

#endif
