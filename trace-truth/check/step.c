/*
 * Steps are read in three notations: the truth files' own, the elements that
 * OpenCSD's trc_pkt_lister prints, and one bare address a line.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "trace-truth/check/step.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

const char *const context_field_names[CONTEXT_FIELDS] = {"el", "id", "vmid",
                                                         "cr3", "width"};

/* Read the hex number after the next @marker, and move @text past it. */
static bool number_after(const char **text, const char *marker, uint64_t *value)
{
    const char *found = strstr(*text, marker);
    char *end;

    if (!found) {
        return false;
    }
    found += strlen(marker);
    *value = g_ascii_strtoull(found, &end, 16);
    *text = end;
    return end != found;
}

static bool two_numbers(const char *text, const char *first_marker,
                        uint64_t *first, const char *second_marker,
                        uint64_t *second)
{
    return number_after(&text, first_marker, first) &&
           number_after(&text, second_marker, second);
}

Step step_unknown_context(void)
{
    Step step = {.kind = STEP_CONTEXT};

    for (int i = 0; i < CONTEXT_FIELDS; i++) {
        step.context[i] = STEP_UNKNOWN;
    }
    return step;
}

static void parse_context(const char *line, Step *step)
{
    for (int i = 0; i < CONTEXT_FIELDS; i++) {
        g_autofree char *marker =
            g_strconcat(" ", context_field_names[i], "=", NULL);
        const char *text = line;

        if (!number_after(&text, marker, &step->context[i])) {
            step->context[i] = STEP_UNKNOWN;
        }
    }
}

static bool parse_bare_address(const char *line, Step *step)
{
    if (!number_after(&line, "", &step->address)) {
        return false;
    }
    step->kind = STEP_INSTRUCTION;
    step->end = STEP_UNKNOWN;
    return line[strspn(line, " \t\r\n")] == '\0';
}

bool step_parse(const char *line, Step *step)
{
    *step = (Step){.kind = STEP_RANGE};
    if (g_str_has_prefix(line, "range ")) {
        return two_numbers(line, " ", &step->address, " ", &step->end);
    }
    if (g_str_has_prefix(line, "context ")) {
        step->kind = STEP_CONTEXT;
        parse_context(line, step);
        return true;
    }
    if (two_numbers(line, "exec range=", &step->address, ":[", &step->end) ||
        parse_bare_address(line, step)) {
        return true;
    }
    step->kind = STEP_EXCEPTION;
    if (g_str_has_prefix(line, "exception ")) {
        return two_numbers(line, " ", &step->type, " ", &step->address);
    }
    return two_numbers(line, "pref ret addr:", &step->address, "excep num (",
                       &step->type);
}

char *step_describe(const Step *step)
{
    switch (step->kind) {
    case STEP_RANGE:
    case STEP_INSTRUCTION:
        return g_strdup_printf("the instruction at 0x%" PRIx64, step->address);
    case STEP_EXCEPTION:
        if (step->type == STEP_UNKNOWN) {
            return g_strdup_printf("an exception at 0x%" PRIx64, step->address);
        }
        return g_strdup_printf("exception 0x%" PRIx64
                               ", to return to 0x%" PRIx64,
                               step->type, step->address);
    default:
        return g_strdup("the end of the trace");
    }
}
