/*
 * OpenCSD's elements, as steps.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "trace-truth/check/follow.h"

#include "trace-truth/check/decoder.h"

typedef struct Decode {
    Match *match;
    size_t offset;
} Decode;

static bool read_opcode(void *opaque, uint64_t address, uint32_t *opcode)
{
    size_t known = match_read_code(((Decode *)opaque)->match, address, opcode,
                                   sizeof(*opcode));

    *opcode = GUINT32_FROM_LE(*opcode);
    return known == sizeof(*opcode);
}

static bool take_element(void *opaque, const ocsd_generic_trace_elem *element,
                         size_t offset)
{
    const ocsd_pe_context *context = &element->context;
    Decode *decode = opaque;
    Step step = {0};

    decode->offset = offset;
    switch (element->elem_type) {
    case OCSD_GEN_TRC_ELEM_INSTR_RANGE:
        step = (Step){STEP_RANGE, element->st_addr, .end = element->en_addr};
        break;
    case OCSD_GEN_TRC_ELEM_EXCEPTION:
        step = (Step){STEP_EXCEPTION, element->en_addr,
                      .type = element->exception_number};
        break;
    case OCSD_GEN_TRC_ELEM_PE_CONTEXT:
        step = step_unknown_context();
        step.context[CONTEXT_EL] = context->exception_level;
        step.context[CONTEXT_ID] =
            context->ctxt_id_valid ? context->context_id : STEP_UNKNOWN;
        step.context[CONTEXT_VMID] =
            context->vmid_valid ? context->vmid : STEP_UNKNOWN;
        break;
    case OCSD_GEN_TRC_ELEM_TRACE_ON:
        match_forget_context(decode->match);
        return true;
    default:
        return true;
    }
    return match_step(decode->match, &step);
}

Followed follow_etm(Match *match, const SnapshotSource *source, GBytes *trace)
{
    const uint32_t *regs = source->registers;
    Decode decode = {.match = match};
    Decoder decoder = {
        .registers = {regs[SNAPSHOT_CONFIGR], regs[SNAPSHOT_TRACEIDR],
                      regs[SNAPSHOT_IDR0], regs[SNAPSHOT_IDR1],
                      regs[SNAPSHOT_IDR2], regs[SNAPSHOT_DEVARCH]},
        .is_raw = source->is_raw,
        .opaque = &decode,
        .read_opcode = read_opcode,
        .element = take_element,
    };
    bool ok = decoder_run(&decoder, g_bytes_get_data(trace, NULL),
                          g_bytes_get_size(trace));

    return (Followed){decode.offset,
                      ok ? NULL : g_strdup("OpenCSD rejects what follows")};
}
