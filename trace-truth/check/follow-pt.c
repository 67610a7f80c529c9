/*
 * libipt's instructions and events, as steps.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "trace-truth/check/follow.h"

#include "trace-truth/check/pt-decoder.h"

static size_t read_code(void *match, uint64_t address, void *data, size_t size)
{
    return match_read_code(match, address, data, size);
}

static bool take_context(Match *match, int field, uint64_t value)
{
    Step step = step_unknown_context();

    step.context[field] = value;
    return match_step(match, &step);
}

static bool take_instruction(void *match, const struct pt_insn *insn)
{
    return take_context(match, CONTEXT_WIDTH,
                        pt_decoder_code_bits(insn->mode) / 8) &&
           match_step(match, &(Step){STEP_INSTRUCTION, insn->ip,
                                     .end = insn->ip + insn->size});
}

/* The trace does not say which event it was. */
static bool take_exception(Match *match, uint64_t address)
{
    return match_step(match,
                      &(Step){STEP_EXCEPTION, address, .type = STEP_UNKNOWN});
}

static bool take_event(void *match, const struct pt_event *event)
{
    switch (event->type) {
    case ptev_async_branch:
        return take_exception(match, event->variant.async_branch.from);
    case ptev_async_disabled:
        return take_exception(match, event->variant.async_disabled.at);
    case ptev_paging:
        return take_context(match, CONTEXT_CR3, event->variant.paging.cr3);
    case ptev_async_paging:
        return take_context(match, CONTEXT_CR3,
                            event->variant.async_paging.cr3);
    case ptev_enabled:
    case ptev_overflow:
        if (!event->status_update) {
            match_forget_context(match);
        }
        return true;
    default:
        return true;
    }
}

Followed follow_pt(Match *match, GBytes *trace)
{
    PtDecoder decoder = {match, read_code, take_instruction, take_event, 0};
    const char *error = pt_decoder_run(&decoder, g_bytes_get_data(trace, NULL),
                                       g_bytes_get_size(trace));

    return (Followed){decoder.offset,
                      error ? g_strconcat("libipt: ", error, NULL) : NULL};
}
