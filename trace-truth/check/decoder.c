/*
 * The decode tree is strict: a bad packet ends the decode.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "trace-truth/check/decoder.h"

#include <endian.h>
#include <string.h>

#define CHUNK_SIZE 0x100000
#define IDR1_VERSION 0xff0
#define IDR1_VERSION_5 0x500

static uint32_t read_memory(const void *context, const ocsd_vaddr_t address,
                            __attribute__((unused)) ocsd_mem_space_acc_t space,
                            const uint32_t size, uint8_t *buffer)
{
    const Decoder *decoder = context;
    uint32_t opcode;

    if (size < sizeof(opcode) ||
        !decoder->read_opcode(decoder->opaque, address, &opcode)) {
        return 0;
    }
    opcode = htole32(opcode);
    memcpy(buffer, &opcode, sizeof(opcode));
    return sizeof(opcode);
}

static ocsd_datapath_resp_t take_element(const void *context,
                                         const ocsd_trc_index_t offset,
                                         __attribute__((unused)) uint8_t id,
                                         const ocsd_generic_trace_elem *element)
{
    const Decoder *decoder = context;

    return decoder->element(decoder->opaque, element, offset)
               ? OCSD_RESP_CONT
               : OCSD_RESP_FATAL_INVALID_DATA;
}

static ocsd_datapath_resp_t
take_packet(const void *context, const ocsd_datapath_op_t op,
            __attribute__((unused)) ocsd_trc_index_t offset, const void *packet)
{
    const Decoder *decoder = context;

    if (op == OCSD_OP_DATA) {
        decoder->packet(decoder->opaque, packet);
    }
    return OCSD_RESP_CONT;
}

static bool set_up(dcd_tree_handle_t tree, const Decoder *decoder)
{
    ocsd_etmv4_cfg config = {
        .reg_configr = decoder->registers.configr,
        .reg_traceidr = decoder->registers.traceidr,
        .reg_idr0 = decoder->registers.idr0,
        .reg_idr1 = decoder->registers.idr1,
        .reg_idr2 = decoder->registers.idr2,
        .arch_ver = ARCH_AA64,
        .core_prof = profile_CortexA,
    };
    ocsd_ete_cfg ete_config = {
        .reg_configr = config.reg_configr,
        .reg_traceidr = config.reg_traceidr,
        .reg_idr0 = config.reg_idr0,
        .reg_idr1 = config.reg_idr1,
        .reg_idr2 = config.reg_idr2,
        .reg_devarch = decoder->registers.devarch,
        .arch_ver = ARCH_AA64,
        .core_prof = profile_CortexA,
    };
    bool is_ete = decoder->registers.devarch && !decoder->packet;
    int flags = OCSD_OPFLG_PKTPROC_ERR_BAD_PKTS |
                (decoder->packet ? OCSD_CREATE_FLG_PACKET_PROC
                                 : OCSD_CREATE_FLG_FULL_DECODER |
                                       OCSD_OPFLG_PKTDEC_HALT_BAD_PKTS);
    unsigned char id;

    /* The C API gives an ETE's bare packets only as those of an ETM 5.0. */
    if (decoder->registers.devarch) {
        config.reg_idr1 = (config.reg_idr1 & ~IDR1_VERSION) | IDR1_VERSION_5;
    }
    if (ocsd_dt_create_decoder(
            tree, is_ete ? OCSD_BUILTIN_DCD_ETE : OCSD_BUILTIN_DCD_ETMV4I,
            flags, is_ete ? (void *)&ete_config : &config, &id)) {
        return false;
    }
    if (decoder->packet) {
        return !ocsd_dt_attach_packet_callback(tree, id, OCSD_C_API_CB_PKT_SINK,
                                               take_packet, decoder);
    }
    return !ocsd_dt_set_gen_elem_outfn(tree, take_element, decoder) &&
           !ocsd_dt_add_callback_mem_acc(
               tree, 0, UINT64_MAX, OCSD_MEM_SPACE_ANY, read_memory, decoder);
}

static bool feed(dcd_tree_handle_t tree, const uint8_t *frames, size_t size)
{
    uint32_t taken;

    for (size_t done = 0; done < size; done += taken) {
        uint32_t part = size - done < CHUNK_SIZE ? size - done : CHUNK_SIZE;

        if (!OCSD_DATA_RESP_IS_CONT(ocsd_dt_process_data(
                tree, OCSD_OP_DATA, done, part, frames + done, &taken)) ||
            taken == 0) {
            return false;
        }
    }
    return OCSD_DATA_RESP_IS_CONT(
        ocsd_dt_process_data(tree, OCSD_OP_EOT, 0, 0, NULL, NULL));
}

bool decoder_run(const Decoder *decoder, const void *frames, size_t size)
{
    dcd_tree_handle_t tree = ocsd_create_dcd_tree(
        decoder->is_raw ? OCSD_TRC_SRC_SINGLE : OCSD_TRC_SRC_FRAME_FORMATTED,
        OCSD_DFRMTR_FRAME_MEM_ALIGN | OCSD_DFRMTR_RESET_ON_4X_FSYNC);
    bool ok = tree && set_up(tree, decoder) && feed(tree, frames, size);

    ocsd_destroy_dcd_tree(tree);
    return ok;
}
