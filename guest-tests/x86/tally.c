/*
 * Counts the packets of a Processor Trace.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/x86/tally.h"

#include <stdbool.h>

enum {
    PAD = 0x00,
    EXTENDED = 0x02,
    TSC = 0x19,
    MTC = 0x59,
    MODE = 0x99,

    /* In the low five bits */
    TIP_PGD = 0x01,
    TIP = 0x0d,
    TIP_PGE = 0x11,
    FUP = 0x1d,

    CYC = 0x03, /* in the low two */

    /* After EXTENDED */
    CBR = 0x03,
    PSBEND = 0x23,
    PIP = 0x43,
    TMA = 0x73,
    PSB = 0x82,
    TRACE_STOP = 0x83,
};

/* The count has five bits in the first byte, and seven in each other. */
static size_t read_cyc(const uint8_t *packet, size_t left, long *cycles)
{
    size_t size = 1;

    *cycles = *packet >> 3;
    for (bool more = *packet & 4; more && size < left; size++) {
        *cycles += (long)(packet[size] >> 1) << (7 * size - 2);
        more = packet[size] & 1;
    }
    return size;
}

/* Or 0, for a packet that no test asks for. */
static size_t packet_size(const uint8_t *packet, size_t left)
{
    static const uint8_t plain[256] = {[TSC] = 8, [MTC] = 2, [MODE] = 2};
    static const uint8_t extended[256] = {
        [CBR] = 4, [PSBEND] = 2, [PIP] = 8,
        [TMA] = 7, [PSB] = 16,   [TRACE_STOP] = 2};
    static const uint8_t with_ip[8] = {1, 3, 5, 7, 7, 0, 9, 0};
    unsigned low = *packet % 32;

    if (*packet == EXTENDED) {
        return left > 1 ? extended[packet[1]] : 0;
    }
    if (low == TIP || low == TIP_PGD || low == TIP_PGE || low == FUP) {
        return with_ip[*packet / 32];
    }
    return *packet % 2 ? plain[*packet] : 1;
}

Tally tally_packets(const uint8_t *trace, size_t size)
{
    Tally tally = {0};
    bool in_psb = false;

    while (tally.size < size) {
        const uint8_t *packet = trace + tally.size;
        size_t left = size - tally.size;
        long cycles = 0;
        size_t step = *packet % 4 == CYC ? read_cyc(packet, left, &cycles)
                                         : packet_size(packet, left);

        if (!step || step > left) {
            break;
        }
        tally.cycles += cycles;
        tally.size += step;
        if (*packet == EXTENDED) {
            tally.syncs += packet[1] == PSB;
            tally.stops += packet[1] == TRACE_STOP;
            in_psb = packet[1] == PSB || (in_psb && packet[1] != PSBEND);
            continue;
        }
        for (unsigned bits = *packet % 2 ? 0 : *packet / 2; bits > 1;
             bits /= 2) {
            ++*(bits % 2 ? &tally.taken : &tally.not_taken);
        }
        tally.tips += *packet % 32 == TIP;
        tally.enables += *packet % 32 == TIP_PGE;
        tally.disables += *packet % 32 == TIP_PGD;
        tally.events += *packet % 32 == FUP && !in_psb;
    }
    return tally;
}
