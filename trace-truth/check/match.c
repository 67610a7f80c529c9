/*
 * A decoder reads code some way ahead of what it has reported, so the truth is
 * read ahead too. That stops at a change to code which an unmatched range ran.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "trace-truth/check/match.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "trace-truth/format/image.h"

/* One packet holds 24 atoms at most. */
#define STEPS_AHEAD 64

typedef struct TrueStep {
    Step step;
    uint64_t line;
} TrueStep;

Match *match_new(FILE *truth_file)
{
    Match *match = g_new0(Match, 1);

    match->file = truth_file;
    match->image = image_new();
    match_forget_context(match);
    return match;
}

void match_free(Match *match)
{
    fclose(match->file);
    free(match->line);
    g_queue_clear_full(&match->ahead, g_free);
    g_hash_table_unref(match->image);
    g_free(match->truth_has);
    g_free(match->decode_has);
    g_free(match);
}

void match_forget_context(Match *match)
{
    for (int i = 0; i < CONTEXT_FIELDS; i++) {
        match->decoded_context[i] = STEP_UNKNOWN;
    }
}

static bool is_still_needed(const Match *match, uint64_t address)
{
    for (const GList *link = match->ahead.head; link; link = link->next) {
        const Step *step = &((const TrueStep *)link->data)->step;

        if (step->kind == STEP_RANGE && address >= step->address &&
            address < step->end) {
            return true;
        }
    }
    return false;
}

/* Put a line of code into the image, or return false if it is too early. */
static bool load_code(Match *match, const char *text)
{
    char *end;
    uint64_t address = g_ascii_strtoull(text, &end, 16);

    for (;; address += 4) {
        uint32_t old, opcode;

        text = end;
        opcode = g_ascii_strtoull(text, &end, 16);
        if (end == text) {
            return true;
        }
        if (image_get(match->image, address, &old) && old != opcode &&
            is_still_needed(match, address)) {
            return false;
        }
        image_set(match->image, address, opcode);
    }
}

static void queue_step(Match *match, Step step)
{
    TrueStep *queued = g_new(TrueStep, 1);

    memcpy(step.context, match->true_context, sizeof(step.context));
    *queued = (TrueStep){step, match->line_number};
    g_queue_push_tail(&match->ahead, queued);
}

static void read_ahead(Match *match)
{
    while (match->ahead.length < STEPS_AHEAD) {
        Step step;

        if (!match->line_is_held) {
            if (getline(&match->line, &match->line_size, match->file) < 0) {
                queue_step(match, (Step){.kind = STEP_END});
                return;
            }
            match->line_number++;
        }
        if (g_str_has_prefix(match->line, "code ")) {
            match->line_is_held =
                !load_code(match, match->line + strlen("code"));
            if (match->line_is_held) {
                return;
            }
        } else if (!step_parse(match->line, &step)) {
            continue;
        } else if (step.kind == STEP_CONTEXT) {
            memcpy(match->true_context, step.context, sizeof(step.context));
        } else {
            queue_step(match, step);
        }
    }
}

bool match_read_opcode(Match *match, uint64_t address, uint32_t *opcode)
{
    read_ahead(match);
    return image_get(match->image, address, opcode);
}

static TrueStep *next_true_step(Match *match)
{
    for (;;) {
        TrueStep *next;

        read_ahead(match);
        next = g_queue_peek_head(&match->ahead);
        if (next->step.kind != STEP_EXCEPTION || match->expects_exceptions) {
            return next;
        }
        g_free(g_queue_pop_head(&match->ahead));
    }
}

static char *describe_in_context(const Step *step, int field, uint64_t value)
{
    g_autofree char *what = step_describe(step);

    return g_strdup_printf("%s, with %s=%" PRIx64, what,
                           context_field_names[field], value);
}

/* Compare the first thing that happens on each side. */
static bool agree(Match *match, const TrueStep *next, const Step *decoded)
{
    const Step *truth = &next->step;

    match->truth_line = next->line;
    if (truth->kind != decoded->kind || truth->address != decoded->address ||
        truth->type != decoded->type) {
        match->truth_has = step_describe(truth);
        match->decode_has = step_describe(decoded);
        return false;
    }
    for (int i = 0; i < CONTEXT_FIELDS && truth->kind == STEP_RANGE; i++) {
        uint64_t value = match->decoded_context[i];

        if (value != STEP_UNKNOWN && value != truth->context[i]) {
            match->truth_has = describe_in_context(truth, i, truth->context[i]);
            match->decode_has = describe_in_context(decoded, i, value);
            return false;
        }
    }
    return true;
}

/* The two sides need not cut the same instructions into the same ranges. */
static bool match_range(Match *match, Step range)
{
    while (range.address < range.end) {
        TrueStep *next = next_true_step(match);
        uint64_t end = MIN(range.end, next->step.end);

        if (!agree(match, next, &range)) {
            return false;
        }
        match->instructions += (end - range.address) / 4;
        range.address = next->step.address = end;
        if (end == next->step.end) {
            g_free(g_queue_pop_head(&match->ahead));
        }
    }
    return true;
}

bool match_step(Match *match, const Step *step)
{
    switch (step->kind) {
    case STEP_RANGE:
        return match_range(match, *step);
    case STEP_CONTEXT:
        for (int i = 0; i < CONTEXT_FIELDS; i++) {
            if (step->context[i] != STEP_UNKNOWN) {
                match->decoded_context[i] = step->context[i];
            }
        }
        return true;
    case STEP_EXCEPTION:
        match->expects_exceptions = true;
        if (!agree(match, next_true_step(match), step)) {
            return false;
        }
        match->exceptions++;
        g_free(g_queue_pop_head(&match->ahead));
        return true;
    default:
        return agree(match, next_true_step(match), step);
    }
}
