/*
 * Messages for the user.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/cli/message.h"

#include <stdio.h>
#include <stdlib.h>

#define LONGEST_GUESS 64

static int usage_status = STATUS_FAILED;

void message_use_bisect(void)
{
    usage_status = BISECT_ABORT;
}

G_GNUC_PRINTF(1, 0) static void say_list(const char *format, va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);
    g_autoptr(GString) line = g_string_new("perfboard: ");

    for (const char *c = text; *c; c++) {
        if (g_ascii_iscntrl(*c)) {
            g_string_append_printf(line, "\\x%02x", *c);
        } else {
            g_string_append_c(line, *c);
        }
    }
    fprintf(stderr, "%s\n", line->str);
}

void say(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    say_list(format, args);
    va_end(args);
}

void fatal(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    say_list(format, args);
    va_end(args);
    fatal_said();
}

void fatal_said(void)
{
    exit(usage_status);
}

/* Levenshtein's distance, blind to case. */
static size_t distance(const char *word, const char *other)
{
    size_t length = MIN(strlen(word), LONGEST_GUESS), row[LONGEST_GUESS + 1];

    for (size_t i = 0; i <= length; i++) {
        row[i] = i;
    }
    for (; *other; other++) {
        size_t diagonal = row[0]++;

        for (size_t i = 1; i <= length; i++) {
            size_t change = diagonal + (g_ascii_tolower(word[i - 1]) !=
                                        g_ascii_tolower(*other));

            diagonal = row[i];
            row[i] = MIN(change, MIN(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

void fatal_unknown(const char *kind, const char *word, const char *const *known)
{
    const char *nearest = NULL;
    size_t best = MAX(2, strlen(word) / 2) + 1;

    for (const char *const *name = known; *name; name++) {
        if (distance(word, *name) < best) {
            best = distance(word, *name);
            nearest = *name;
        }
    }
    if (nearest) {
        fatal("unknown %s '%s'; did you mean '%s'?", kind, word, nearest);
    }
    fatal("unknown %s '%s'; choose from %s", kind, word,
          g_strjoinv(", ", (char **)known));
}

unsigned parse_number(const char *what, const char *text, unsigned low,
                      unsigned high)
{
    guint64 number;

    if (!g_ascii_string_to_unsigned(text, 10, low, high, &number, NULL)) {
        fatal("%s is '%s'; give a whole number from %u to %u", what, text, low,
              high);
    }
    return number;
}
