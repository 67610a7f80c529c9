/*
 * The launcher's lists of keys and values, as protocol.h has them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_SYSTEM_INIT_SETUP_H
#define GUEST_SYSTEM_INIT_SETUP_H

#include <stddef.h>
#include <string.h>

typedef struct Setup {
    const char *pairs;
    size_t size;
} Setup;

static inline const char *value_of(const char *key)
{
    return key + strlen(key) + 1;
}

/* The first key after NULL, and NULL after the last. */
static inline const char *next_key(Setup setup, const char *key)
{
    key = key ? value_of(value_of(key)) : setup.pairs;
    return (size_t)(key - setup.pairs) < setup.size ? key : NULL;
}

static inline const char *setup_value(Setup setup, const char *wanted)
{
    const char *key = NULL;

    while ((key = next_key(setup, key)) && strcmp(key, wanted) != 0) {
    }
    return key ? value_of(key) : NULL;
}

#endif
