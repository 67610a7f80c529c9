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

#define A64_LENGTH 4
#define MAX_X86_LENGTH 15

typedef struct TrueStep {
    Step step;
    uint64_t line;
} TrueStep;

Match *match_new(FILE *truth_file, MatchMeasure *measure)
{
    Match *match = g_new0(Match, 1);

    match->file = truth_file;
    match->measure = measure;
    match->image = image_new();
    match->true_context[CONTEXT_WIDTH] = STEP_UNKNOWN;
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

/*
 * Put a line of code, in numbers of @size bytes, into the image. Returns false
 * if it is too early.
 */
static bool load_code(Match *match, const char *text, size_t size)
{
    char *end;
    uint64_t address = g_ascii_strtoull(strchr(text, ' '), &end, 16);

    for (;; address += size) {
        uint64_t old, value;

        text = end;
        value = GUINT64_TO_LE(g_ascii_strtoull(text, &end, 16));
        if (end == text) {
            return true;
        }
        if (image_read(match->image, address, &old, size) == size &&
            memcmp(&old, &value, size) != 0 &&
            is_still_needed(match, address)) {
            return false;
        }
        image_write(match->image, address, &value, size);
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
        size_t size;
        Step step;

        if (!match->line_is_held) {
            if (getline(&match->line, &match->line_size, match->file) < 0) {
                queue_step(match, (Step){.kind = STEP_END});
                return;
            }
            match->line_number++;
        }
        size = g_str_has_prefix(match->line, "code ")    ? A64_LENGTH
               : g_str_has_prefix(match->line, "bytes ") ? 1
                                                         : 0;
        if (size) {
            match->line_is_held = !load_code(match, match->line, size);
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

size_t match_read_code(Match *match, uint64_t address, void *data, size_t size)
{
    read_ahead(match);
    return image_read(match->image, address, data, size);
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
        (truth->type != decoded->type && decoded->type != STEP_UNKNOWN)) {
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

static bool is_x86(const TrueStep *next)
{
    return next->step.context[CONTEXT_WIDTH] != STEP_UNKNOWN;
}

/* Of the truth's next instruction. Where its code is unknown, of its range. */
static uint64_t true_length(Match *match, const TrueStep *next)
{
    const Step *truth = &next->step;
    uint8_t code[MAX_X86_LENGTH];
    size_t known;

    if (!is_x86(next)) {
        return A64_LENGTH;
    }
    known = image_read(match->image, truth->address, code, sizeof(code));
    return match->measure(code, known, 8 * truth->context[CONTEXT_WIDTH])
               ?: truth->end - truth->address;
}

/* The two sides need not cut the same instructions into the same ranges. */
static bool match_range(Match *match, Step range)
{
    bool is_one = range.kind == STEP_INSTRUCTION;

    range.kind = STEP_RANGE;
    while (range.address < range.end) {
        TrueStep *next = next_true_step(match);
        uint64_t end = MIN(range.end, next->step.end);

        if (!agree(match, next, &range)) {
            return false;
        }
        if (is_one ? range.end == STEP_UNKNOWN : is_x86(next)) {
            end = MIN(end, range.address + true_length(match, next));
            range.end = is_one ? end : range.end;
        }
        match->instructions +=
            is_x86(next) ? 1 : (end - range.address) / A64_LENGTH;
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
    case STEP_INSTRUCTION:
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
