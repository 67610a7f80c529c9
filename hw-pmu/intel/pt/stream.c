/*
 * A decoder can start only at a PSB, which comes each time that a set number of
 * bytes has been sent. The packets from there to PSBEND, called PSB+, give the
 * state that it needs. IA32_RTIT_STATUS keeps the count of bytes across a
 * disable.
 *
 * An overflow of the CPU's own buffer drops packets, and ends with OVF. Nothing
 * overflows here, unless IntelPmu.overflow_every asks for it.
 *
 * Intel's Software Developer's Manual, volume 3C: "Decoder Synchronization
 * (PSB+)", and "Internal Buffer Overflow".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/pt/stream.h"

#include <glib.h>

#include "hw-pmu/intel/pt/filter.h"
#include "hw-pmu/intel/pt/output.h"
#include "trace-truth/record/pt.h"

#define SHORTEST_PSB_PERIOD 2048
#define FLOWS_PER_OVERFLOW 8

/* The end of a region must be seen at once, for its interrupt or its stop. */
static void pt_choose_batch(IntelPmu *pmu)
{
    pmu->pt.batch = MIN(pt_output_room(pmu), PT_BATCH);
}

static void pt_put_psb_plus(IntelPmu *pmu, uint64_t ip)
{
    PtState *pt = &pmu->pt;

    if (pt->sending) {
        pt_put_tnts(&pt->packets);
    }
    pt->psb_at = pt_position(pt);
    pt_put_psb(&pt->packets);
    pt_time_sync(pmu);
    if (pmu->regs.pt.ctl & RTIT_CTL_OS &&
        pmu->regs.pt.status & RTIT_STATUS_CONTEXT_EN) {
        pt_put_pip(&pt->packets, pt->context.cr3);
    }
    if (pt->sending) {
        pt_put_mode_exec(&pt->packets, pt->context.code_bits);
        pt_put_ip(&pt->packets, PT_FUP, ip);
    }
    pt_put_bare(&pt->packets, PT_PSBEND);
    returns_clear(&pmu->units->returns);
}

/* Software may have given the CPU another trace, so nothing carries over. */
bool pt_stream_start(IntelPmu *pmu)
{
    uint64_t count = REG_GET(pmu->regs.pt.status, RTIT_STATUS_PACKET_BYTE_CNT);
    PtState *pt = &pmu->pt;

    if (!pt_output_start(pmu)) {
        return false;
    }
    pt_choose_batch(pmu);
    pt->packets.has_last_ip = false;
    pt->packets.code_bits = 0;
    pt->psb_at = pt_position(pt) - count;
    pt_time_start(pmu);
    if (count) {
        pt_time_sync(pmu);
    } else {
        pt_put_psb_plus(pmu, 0);
    }
    return true;
}

void pt_stream_commit(IntelPmu *pmu, uint64_t ip)
{
    uint64_t frequency = REG_GET(pmu->regs.pt.ctl, RTIT_CTL_PSB_FREQ);
    PtState *pt = &pmu->pt;

    if ((pt_position(pt) - pt->psb_at) >> frequency >= SHORTEST_PSB_PERIOD) {
        pt_put_psb_plus(pmu, ip);
    }
    if (pt->packets.used >= pt->batch) {
        pt_stream_flush(pmu);
    }
}

void pt_stream_overflow(IntelPmu *pmu, uint64_t ip)
{
    PtState *pt = &pmu->pt;

    if (!pt->sending ||
        pt_position(pt) - pt->overflow_at < pmu->overflow_every) {
        return;
    }
    pt_put_tnts(&pt->packets);
    pt_stream_commit(pmu, ip);
    /* The output may just have stopped. */
    pt->flows_lost = pt->sending ? FLOWS_PER_OVERFLOW : 0;
    pt->sending = false;
}

void pt_stream_end_overflow(IntelPmu *pmu)
{
    PtState *pt = &pmu->pt;

    pt->flows_lost = 0;
    pt->overflow_at = pt_position(pt);
    pt->packets.has_last_ip = false;
    pt_put_bare(&pt->packets, PT_OVF);
}

static void pt_take_packets(IntelPmu *pmu)
{
    PtState *pt = &pmu->pt;
    uint64_t *status = &pmu->regs.pt.status;

    if (pmu->truth) {
        pt_truth_packets(pmu->truth, pt->packets.bytes, pt->packets.used);
    }
    pt->written += pt->packets.used;
    pt->packets.used = 0;
    *status = (*status & ~RTIT_STATUS_PACKET_BYTE_CNT) |
              REG_PUT(RTIT_STATUS_PACKET_BYTE_CNT, pt->written - pt->psb_at);
}

void pt_stream_flush(IntelPmu *pmu)
{
    PtPackets *packets = &pmu->pt.packets;

    if (pt_output_write(pmu, packets->bytes, packets->used)) {
        pt_take_packets(pmu);
        pt_choose_batch(pmu);
    } else {
        pt_stream_end(pmu);
    }
}

/* For trace truth, a trace that is cut short ends as if it had overflowed. */
void pt_stream_end(IntelPmu *pmu)
{
    PtState *pt = &pmu->pt;

    if (pt->sending) {
        pt_put_tnts(&pt->packets);
    }
    if (pt->sending || pt->flows_lost) {
        pt_stream_end_overflow(pmu);
    }
    pt_take_packets(pmu);
    pt->sending = false;
    pmu->regs.pt.status &= ~RTIT_STATUS_ENABLES;
}
