/*
 * Intel's Software Developer's Manual, volume 3C: "Packet Definitions". Like
 * the big cores, this sends only the short form of TNT, and defers no TIP.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/pt/packets.h"

#include <glib.h>
#include <string.h>

#include "hw-common/fields.h"

/* A first byte of 2 is followed by the rest of the opcode. */
#define EXTENDED(second) (0x02 | (second) << 8)

enum {
    OPCODE_TSC = 0x19,
    OPCODE_MTC = 0x59,
    OPCODE_MODE = 0x99,
    OPCODE_CBR = EXTENDED(0x03),
    OPCODE_PIP = EXTENDED(0x43),
    OPCODE_TMA = EXTENDED(0x73),
};

#define TNT_BITS 6
#define HALF_OF_PSB UINT64_C(0x8202820282028202)

#define MODE_EXEC_CS_L REG_BIT(0)
#define MODE_EXEC_CS_D REG_BIT(1)

/* The first byte of CYC has five bits of the count, and each other seven. */
#define CYC_OPCODE 3
#define CYC_EXP REG_BIT(2)
#define CYC_FIRST_BITS 5
#define CYC_MORE_EXP REG_BIT(0)
#define CYC_MORE_BITS 7

/* IPBytes: which bytes of the address follow, and where the rest come from. */
#define IP_BYTES REG_FIELD(7, 5)
enum {
    IP_UPDATE_16 = 1,
    IP_UPDATE_32 = 2,
    IP_SEXT_48 = 3,
    IP_UPDATE_48 = 4,
    IP_FULL = 6,
};

/* Append the lowest @size bytes of @value. */
static inline void pt_put(PtPackets *p, uint64_t value, unsigned size)
{
    value = GUINT64_TO_LE(value);
    memcpy(p->bytes + p->used, &value, sizeof(value));
    p->used += size;
}

/* A TNT has a stop bit above its outcomes, and a 0 below them. */
void pt_put_full_tnts(PtPackets *p)
{
    unsigned count = pt_waiting_outcomes(p);
    uint64_t bits = p->tnt.bits;
    uint8_t *end = p->bytes + p->used;

    while (count >= TNT_BITS) {
        count -= TNT_BITS;
        *end++ = (bits >> count | REG_BIT(TNT_BITS)) << 1;
    }
    p->used = end - p->bytes;
    p->tnt.bits = REG_BIT(count) | (bits & REG_LOW_BITS(count));
}

void pt_put_tnts(PtPackets *p)
{
    if (p->tnt.bits >> TNT_BITS) {
        pt_put_full_tnts(p);
    }
    pt_put(p, p->tnt.bits << 1, p->tnt.bits != ATOMS_EMPTY);
    p->tnt.bits = ATOMS_EMPTY;
}

void pt_put_ip(PtPackets *p, PtIpPacket packet, uint64_t ip)
{
    static const uint8_t sizes[] = {[IP_UPDATE_16] = 2,
                                    [IP_UPDATE_32] = 4,
                                    [IP_SEXT_48] = 6,
                                    [IP_UPDATE_48] = 6,
                                    [IP_FULL] = 8};
    uint64_t changed = p->has_last_ip ? ip ^ p->last_ip : UINT64_MAX;
    bool extends = (uint64_t)((int64_t)(ip << 16) >> 16) == ip;
    unsigned form = !(changed >> 16)   ? IP_UPDATE_16
                    : !(changed >> 32) ? IP_UPDATE_32
                    : extends          ? IP_SEXT_48
                    : !(changed >> 48) ? IP_UPDATE_48
                                       : IP_FULL;

    pt_put(p, packet | REG_PUT(IP_BYTES, form), 1);
    pt_put(p, ip, sizes[form]);
    p->last_ip = ip;
    p->has_last_ip = true;
}

void pt_put_pgd_without_ip(PtPackets *p)
{
    pt_put(p, PT_TIP_PGD, 1);
}

void pt_put_mode_exec(PtPackets *p, unsigned code_bits)
{
    if (code_bits != p->code_bits) {
        pt_put(p, OPCODE_MODE, 1);
        pt_put(p,
               code_bits == 64   ? MODE_EXEC_CS_L
               : code_bits == 32 ? MODE_EXEC_CS_D
                                 : 0,
               1);
        p->code_bits = code_bits;
    }
}

void pt_put_bare(PtPackets *p, PtBarePacket packet)
{
    pt_put(p, EXTENDED(packet), 2);
}

/* A decoder may start here, with a last address of 0 and nothing else. */
void pt_put_psb(PtPackets *p)
{
    pt_put(p, HALF_OF_PSB, 8);
    pt_put(p, HALF_OF_PSB, 8);
    p->last_ip = 0;
    p->has_last_ip = true;
    p->code_bits = 0;
}

/* The lowest bit would say that a virtual machine is running. */
void pt_put_pip(PtPackets *p, uint64_t cr3)
{
    pt_put(p, OPCODE_PIP, 2);
    pt_put(p, cr3 >> 5 << 1, 6);
}

void pt_put_ptw(PtPackets *p, uint64_t value, unsigned size, bool fup_follows)
{
    enum {
        PTW = 0x12,
        PTW_EIGHT_BYTES = 0x20,
        PTW_IP = 0x80
    };

    pt_put(p,
           EXTENDED(PTW | (size == 8 ? PTW_EIGHT_BYTES : 0) |
                    (fup_follows ? PTW_IP : 0)),
           2);
    pt_put(p, value, size);
}

void pt_put_tsc(PtPackets *p, uint64_t tsc)
{
    pt_put(p, OPCODE_TSC, 1);
    pt_put(p, tsc, 7);
}

void pt_put_tma(PtPackets *p, uint16_t ctc, uint16_t fast_counter)
{
    pt_put(p, OPCODE_TMA, 2);
    pt_put(p, ctc, 3);
    pt_put(p, fast_counter, 2);
}

void pt_put_mtc(PtPackets *p, uint8_t ctc)
{
    pt_put(p, OPCODE_MTC, 1);
    pt_put(p, ctc, 1);
}

void pt_put_cyc(PtPackets *p, uint64_t cycles)
{
    uint64_t rest = cycles >> CYC_FIRST_BITS;

    pt_put(p,
           cycles << (8 - CYC_FIRST_BITS) | (rest ? CYC_EXP : 0) | CYC_OPCODE,
           1);
    for (; rest; rest >>= CYC_MORE_BITS) {
        pt_put(p, rest << 1 | (rest >> CYC_MORE_BITS ? CYC_MORE_EXP : 0), 1);
    }
}

void pt_put_cbr(PtPackets *p, uint8_t ratio)
{
    pt_put(p, OPCODE_CBR, 2);
    pt_put(p, ratio, 2);
}
