/*
 * What the workloads of loops.S retire.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/x86/loops.h"

#include "guest-tests/lib/harness.h"
#include "guest-tests/x86/codes.h"

DECLARE_WORKLOAD(far_calls);
DECLARE_WORKLOAD(memory);
DECLARE_WORKLOAD(strings);
DECLARE_WORKLOAD(split_lock);
DECLARE_WORKLOAD(self_modifying);

const Workload common_workloads[] = {
    {WORKLOAD(nops), .body = {.insns = 8}},
    {WORKLOAD(branches),
     .body = {16, .loads = 2, .stores = 2, .not_taken = 2, .taken = 4,
              .jumps = 1, .calls = 1, .indirect_jumps = 1, .indirect_calls = 1,
              .returns = 2}},
    {WORKLOAD(far_calls),
     .body = {5, .loads = 2, .stores = 3, .jumps = 1, .far = 2}},
    {WORKLOAD(memory), .body = {22, .loads = 14, .stores = 8}},
    {WORKLOAD(strings), .body = {10, .loads = 4, .stores = 3}},
    {WORKLOAD(split_lock), .body = {3, .loads = 1, .stores = 1}},
    {WORKLOAD(self_modifying), .body = {3, .loads = 1, .stores = 1}},
    {0},
};

const uint16_t exact_events[] = {
    INSTRUCTIONS, LOADS,          STORES,     BRANCHES,     COND,
    COND_TAKEN,   COND_NOT_TAKEN, NEAR_CALLS, NEAR_RETURNS, NEAR_TAKEN,
    FAR_BRANCHES, INDIRECT,       0,
};

uint16_t e_core_event(uint16_t event)
{
    static const uint16_t codes[][2] = {
        {COND, 0x7ec4},         {COND_TAKEN, 0xfec4},   {COND_NOT_TAKEN, 0},
        {NEAR_CALLS, 0xf9c4},   {NEAR_RETURNS, 0xf7c4}, {NEAR_TAKEN, 0xc0c4},
        {FAR_BRANCHES, 0xbfc4}, {INDIRECT, 0xebc4},
    };

    for (size_t i = 0; i < ARRAY_SIZE(codes); i++) {
        if (codes[i][0] == event) {
            return codes[i][1];
        }
    }
    return event;
}

long event_count(uint16_t event, const Retired *r)
{
    long near_taken = r->taken + r->jumps + r->calls + r->indirect_jumps +
                      r->indirect_calls + r->returns;

    switch (event) {
    case INSTRUCTIONS:
        return r->insns;
    case LOADS:
        return r->loads;
    case STORES:
        return r->stores;
    case BRANCHES:
        return near_taken + r->not_taken + r->far;
    case COND:
        return r->taken + r->not_taken;
    case COND_TAKEN:
        return r->taken;
    case COND_NOT_TAKEN:
        return r->not_taken;
    case NEAR_CALLS:
        return r->calls + r->indirect_calls;
    case NEAR_RETURNS:
        return r->returns;
    case NEAR_TAKEN:
        return near_taken;
    case FAR_BRANCHES:
        return r->far;
    case INDIRECT:
        return r->indirect_jumps + r->indirect_calls;
    default:
        FAIL("event %#x is not exact", event);
    }
}

long workload_count(uint16_t event, const Workload *workload, long passes)
{
    Retired end = {2 * passes + 1, .loads = 1, .not_taken = 1,
                   .taken = passes - 1, .returns = 1};

    return passes * event_count(event, &workload->body) +
           event_count(event, &end);
}

/* Eight NOPs of a byte are followed by a DEC of two. */
uint64_t nops_address(long instructions)
{
    long next = instructions % NOPS_LENGTH;

    return (uintptr_t)nops_64 + next + (next == 9);
}
