/*
 * The decode is strict: it starts at the first PSB, and any error ends it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "trace-truth/check/pt-decoder.h"

#include <string.h>

static int read_memory(uint8_t *buffer, size_t size,
                       __attribute__((unused)) const struct pt_asid *asid,
                       uint64_t address, void *context)
{
    const PtDecoder *decoder = context;
    size_t known = decoder->read_code(decoder->opaque, address, buffer, size);

    return known ? (int)known : -pte_nomap;
}

/* An instruction is whole even if the trace ends before its successor. */
static int follow(const PtDecoder *decoder, struct pt_insn_decoder *libipt)
{
    int status = pt_insn_sync_forward(libipt);
    bool wanted = true;

    while (wanted && status >= 0) {
        struct pt_insn insn = {0};
        struct pt_event event;

        if (status & pts_event_pending) {
            status = pt_insn_event(libipt, &event, sizeof(event));
            wanted = status < 0 || decoder->event(decoder->opaque, &event);
        } else {
            status = pt_insn_next(libipt, &insn, sizeof(insn));
            wanted = insn.iclass == ptic_unknown ||
                     decoder->instruction(decoder->opaque, &insn);
        }
    }
    return wanted ? status : -pte_eos;
}

const char *pt_decoder_run(PtDecoder *decoder, const void *trace, size_t size)
{
    struct pt_insn_decoder *libipt;
    struct pt_config config;
    int status;

    pt_config_init(&config);
    config.begin = (uint8_t *)trace;
    config.end = config.begin + size;
    libipt = pt_insn_alloc_decoder(&config);
    if (!libipt) {
        return pt_errstr(pte_nosync);
    }
    pt_image_set_callback(pt_insn_get_image(libipt), read_memory, decoder);
    status = follow(decoder, libipt);
    pt_insn_get_offset(libipt, &decoder->offset);
    pt_insn_free_decoder(libipt);
    return status == -pte_eos ? NULL : pt_errstr(pt_errcode(status));
}

unsigned pt_decoder_code_bits(enum pt_exec_mode mode)
{
    return mode == ptem_64bit ? 64 : mode == ptem_32bit ? 32 : 16;
}

typedef struct Lone {
    const uint8_t *code;
    size_t size;
    unsigned length;
} Lone;

static size_t read_lone(void *opaque, uint64_t address, void *data, size_t size)
{
    const Lone *lone = opaque;

    size = address ? 0 : size < lone->size ? size : lone->size;
    memcpy(data, lone->code, size);
    return size;
}

static bool measure_lone(void *opaque, const struct pt_insn *insn)
{
    ((Lone *)opaque)->length = insn->size;
    return false;
}

static bool skip_event(__attribute__((unused)) void *opaque,
                       __attribute__((unused)) const struct pt_event *event)
{
    return true;
}

/* libipt offers no disassembler, so it decodes a trace that starts at 0. */
unsigned pt_decoder_length(const uint8_t *code, size_t size, unsigned code_bits)
{
    char trace[] = "\2\202\2\202\2\202\2\202\2\202\2\202\2\202\2\202" /* PSB */
                   "\231?"   /* MODE.Exec */
                   "\75\0\0" /* FUP */
                   "\2\43";  /* PSBEND */
    Lone lone = {code, size, 0};

    *strchr(trace, '?') = code_bits == 64 ? 1 : code_bits == 32 ? 2 : 0;
    pt_decoder_run(&(PtDecoder){&lone, read_lone, measure_lone, skip_event, 0},
                   trace, sizeof(trace) - 1);
    return lone.length;
}
