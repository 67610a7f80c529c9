/*
 * The timing of each kind of core. Latencies and ports follow Intel's and Arm's
 * optimization guides, with one figure for each class of instruction.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/core.h"

#define KIB UINT64_C(1024)
#define MIB (1024 * KIB)

/* clang-format off */
#define COST(latency, ports, busy, slots) \
    {latency, ports, busy, slots, 0, ORDER_NONE}
#define DIVIDES(latency, ports, slots, divider) \
    {latency, ports, 1, slots, divider, ORDER_NONE}

/* Ice Lake's ports 0, 1, 5 and 6. */
enum {
    P0 = 1 << 0,
    P1 = 1 << 1,
    P5 = 1 << 2,
    P6 = 1 << 3,
    P_ANY = P0 | P1 | P5 | P6,
};

const CoreTiming icelake_timing = {
    .width = 5,
    .window = 352,
    .operations = {
        [OP_NOP] = COST(0, 0, 0, 1),
        [OP_ALU] = COST(1, P_ANY, 1, 1),
        [OP_SCALED_ADD] = COST(1, P1 | P5, 1, 1),
        [OP_SHIFT] = COST(1, P0 | P6, 1, 1),
        [OP_VARIABLE_SHIFT] = COST(2, P0 | P6, 3, 3),
        [OP_SELECT] = COST(1, P0 | P6, 1, 1),
        [OP_BITS] = COST(3, P1, 1, 1),
        [OP_MULTIPLY] = COST(3, P1, 1, 1),
        [OP_MULTIPLY_64] = COST(3, P1, 1, 1),
        [OP_MULTIPLY_HIGH] = COST(4, P1, 1, 2),
        [OP_DIVIDE] = DIVIDES(12, P1, 4, 6),
        [OP_DIVIDE_64] = DIVIDES(15, P1, 4, 10),
        [OP_BRANCH] = COST(1, P_ANY, 1, 1),

        [OP_VECTOR_MOVE] = COST(0, 0, 0, 1),
        [OP_VECTOR] = COST(1, P0 | P1 | P5, 1, 1),
        [OP_VECTOR_COMPARE] = COST(1, P0 | P1, 1, 1),
        [OP_VECTOR_SHIFT] = COST(1, P0 | P1, 1, 1),
        [OP_SHUFFLE] = COST(1, P1 | P5, 1, 1),
        [OP_PERMUTE] = COST(3, P5, 1, 1),
        [OP_REDUCE] = COST(6, P5, 2, 3),
        [OP_VECTOR_MULTIPLY] = COST(5, P0 | P1, 1, 1),
        [OP_VECTOR_MULTIPLY_SLOW] = COST(10, P0 | P1, 2, 2),
        [OP_TO_VECTOR] = COST(2, P5, 1, 1),
        [OP_FROM_VECTOR] = COST(2, P0, 1, 1),
        [OP_CIPHER] = COST(3, P0 | P1, 1, 1),
        [OP_HASH] = COST(6, P5, 2, 1),

        [OP_FP_ADD] = COST(4, P0 | P1, 1, 1),
        [OP_FP_MULTIPLY] = COST(4, P0 | P1, 1, 1),
        [OP_FP_FUSED] = COST(4, P0 | P1, 1, 1),
        [OP_FP_COMPARE] = COST(2, P0, 1, 1),
        [OP_FP_CONVERT] = COST(4, P0 | P1, 1, 1),
        [OP_FP_ROUND] = COST(8, P0 | P1, 2, 2),
        [OP_FP_FROM_INTEGER] = COST(5, P5, 1, 2),
        [OP_FP_TO_INTEGER] = COST(6, P0, 1, 2),
        [OP_FP_DIVIDE] = DIVIDES(11, P0, 1, 3),
        [OP_FP_DIVIDE + OP_DOUBLE] = DIVIDES(14, P0, 1, 4),
        [OP_FP_DIVIDE + OP_WIDE] = DIVIDES(11, P0, 1, 5),
        [OP_FP_DIVIDE + OP_DOUBLE + OP_WIDE] = DIVIDES(14, P0, 1, 8),
        [OP_FP_ROOT] = DIVIDES(12, P0, 1, 3),
        [OP_FP_ROOT + OP_DOUBLE] = DIVIDES(18, P0, 1, 6),
        [OP_FP_ROOT + OP_WIDE] = DIVIDES(12, P0, 1, 6),
        [OP_FP_ROOT + OP_DOUBLE + OP_WIDE] = DIVIDES(18, P0, 1, 12),

        [OP_COMPLEX] = COST(12, P0, 4, 4),
        [OP_STRING] = COST(10, P0 | P6, 12, 12),
        [OP_ATOMIC] = {13, P_ANY, 4, 5, 0, ORDER_LOADS},
        [OP_FENCE] = {30, P_ANY, 2, 4, 0, ORDER_LOADS},
        [OP_BARRIER] = {4, P_ANY, 1, 2, 0, ORDER_ALL},
        [OP_SERIALIZE] = {30, P_ANY, 12, 16, 0, ORDER_ALL},
        [OP_MICROCODE] = {100, P_ANY, 12, 16, 0, ORDER_ALL},
        [OP_PAUSE] = {140, P_ANY, 4, 4, 0, ORDER_ALL},
    },

    .load_ports = 2,
    .store_ports = 2,
    .port_bytes = 32,
    .vector_latency = 1,
    .blocked_latency = 13,
    .latency = {5, 13, 42, 60, 60, 75, 200},
    .prefetched_latency = 9,
    .memory_pace = 10,
    .fill_buffers = 12,
    .stlb_latency = 7,
    .walk_latency = 30,

    .decoded_lines = 256,
    .decode_bytes = 16,
    .decoder_switch = 2,
    .unknown_branch = 10,
    .recovery = 15,
    .refetch = 2,

    .in_order_stalls = {
        [OP_NONE] = 4,
        [OP_MULTIPLY ... OP_MULTIPLY_HIGH] = 1,
        [OP_DIVIDE ... OP_DIVIDE_64] = 12,
        [OP_FP_DIVIDE ... OP_COMPLEX - 1] = 12,
        [OP_STRING] = 10,
        [OP_ATOMIC] = 18,
        [OP_FENCE] = 30,
        [OP_SERIALIZE] = 30,
        [OP_MICROCODE ... OP_PAUSE] = 100,
    },

    .bus_cycle = 100,
    .size[TIMING_L1D] = 48 * KIB,
    .size[TIMING_L1I] = 32 * KIB,
    .size[TIMING_L2] = 512 * KIB,
    .size[TIMING_LLC] = 8 * MIB,
    .size[TIMING_DTLB] = 64,
    .size[TIMING_ITLB] = 128,
    .size[TIMING_STLB] = 2048,
};

/* Neoverse N1's pipelines: two for simple integer work, and one for any. */
enum {
    PIPE_M = 1 << 0,
    PIPE_I = 7 << 0,
    PIPE_V0 = 1 << 3,
    PIPE_V1 = 1 << 4,
    PIPE_V = PIPE_V0 | PIPE_V1,
};

const CoreTiming neoverse_n1_timing = {
    .width = 4,
    .window = 128,
    .operations = {
        [OP_NOP] = COST(0, 0, 0, 1),
        [OP_ALU] = COST(1, PIPE_I, 1, 1),
        [OP_SCALED_ADD] = COST(2, PIPE_M, 1, 1),
        [OP_SHIFT] = COST(1, PIPE_I, 1, 1),
        [OP_VARIABLE_SHIFT] = COST(1, PIPE_I, 1, 1),
        [OP_SELECT] = COST(1, PIPE_I, 1, 1),
        [OP_BITS] = COST(2, PIPE_M, 1, 1),
        [OP_MULTIPLY] = COST(2, PIPE_M, 1, 1),
        [OP_MULTIPLY_64] = COST(4, PIPE_M, 3, 1),
        [OP_MULTIPLY_HIGH] = COST(5, PIPE_M, 4, 1),
        [OP_DIVIDE] = DIVIDES(12, PIPE_M, 1, 8),
        [OP_DIVIDE_64] = DIVIDES(20, PIPE_M, 1, 12),
        [OP_BRANCH] = COST(1, 0, 0, 1),

        [OP_VECTOR_MOVE] = COST(2, PIPE_V, 1, 1),
        [OP_VECTOR] = COST(2, PIPE_V, 1, 1),
        [OP_VECTOR_COMPARE] = COST(2, PIPE_V, 1, 1),
        [OP_VECTOR_SHIFT] = COST(2, PIPE_V1, 1, 1),
        [OP_SHUFFLE] = COST(2, PIPE_V, 1, 1),
        [OP_PERMUTE] = COST(2, PIPE_V, 1, 1),
        [OP_REDUCE] = COST(4, PIPE_V1, 1, 1),
        [OP_VECTOR_MULTIPLY] = COST(4, PIPE_V0, 1, 1),
        [OP_VECTOR_MULTIPLY_SLOW] = COST(5, PIPE_V0, 2, 1),
        [OP_TO_VECTOR] = COST(3, PIPE_M, 1, 1),
        [OP_FROM_VECTOR] = COST(2, PIPE_V1, 1, 1),
        [OP_CIPHER] = COST(2, PIPE_V0, 1, 1),
        [OP_HASH] = COST(4, PIPE_V0, 1, 1),

        [OP_FP_ADD] = COST(2, PIPE_V, 1, 1),
        [OP_FP_MULTIPLY] = COST(3, PIPE_V, 1, 1),
        [OP_FP_FUSED] = COST(4, PIPE_V, 1, 1),
        [OP_FP_COMPARE] = COST(2, PIPE_V0, 1, 1),
        [OP_FP_CONVERT] = COST(3, PIPE_V0, 1, 1),
        [OP_FP_ROUND] = COST(3, PIPE_V0, 1, 1),
        [OP_FP_FROM_INTEGER] = COST(6, PIPE_M, 1, 1),
        [OP_FP_TO_INTEGER] = COST(4, PIPE_V0, 1, 1),
        [OP_FP_DIVIDE] = DIVIDES(10, PIPE_V0, 1, 7),
        [OP_FP_DIVIDE + OP_DOUBLE] = DIVIDES(15, PIPE_V0, 1, 7),
        [OP_FP_DIVIDE + OP_WIDE] = DIVIDES(10, PIPE_V0, 1, 9),
        [OP_FP_DIVIDE + OP_DOUBLE + OP_WIDE] = DIVIDES(15, PIPE_V0, 1, 14),
        [OP_FP_ROOT] = DIVIDES(10, PIPE_V0, 1, 7),
        [OP_FP_ROOT + OP_DOUBLE] = DIVIDES(17, PIPE_V0, 1, 8),
        [OP_FP_ROOT + OP_WIDE] = DIVIDES(10, PIPE_V0, 1, 9),
        [OP_FP_ROOT + OP_DOUBLE + OP_WIDE] = DIVIDES(17, PIPE_V0, 1, 16),

        [OP_COMPLEX] = COST(6, PIPE_V, 4, 2),
        [OP_STRING] = COST(10, PIPE_I, 4, 4),
        [OP_ATOMIC] = {8, PIPE_I, 1, 1, 0, ORDER_LOADS},
        [OP_FENCE] = {8, 0, 0, 1, 0, ORDER_LOADS},
        [OP_BARRIER] = {4, 0, 0, 1, 0, ORDER_ALL},
        [OP_SERIALIZE] = {20, 0, 0, 1, 0, ORDER_ALL},
        [OP_MICROCODE] = {40, 0, 0, 1, 0, ORDER_ALL},
        [OP_PAUSE] = COST(0, 0, 0, 1),
    },

    .load_ports = 2,
    .store_ports = 2,
    .port_bytes = 16,
    .vector_latency = 1,
    .blocked_latency = 6,
    .latency = {4, 11, 42, 60, 60, 75, 200},
    .prefetched_latency = 8,
    .memory_pace = 10,
    .fill_buffers = 20,
    .stlb_latency = 5,
    .walk_latency = 30,

    .decode_bytes = 16,
    .unknown_branch = 4,
    .recovery = 9,
    .refetch = 2,

    .in_order_stalls = {
        [OP_DIVIDE] = 12,
        [OP_DIVIDE_64] = 20,
        [OP_FP_DIVIDE ... OP_COMPLEX - 1] = 15,
        [OP_BARRIER] = 1,
    },

    .bus_cycle = 100,
    .size[TIMING_L1D] = 64 * KIB,
    .size[TIMING_L1I] = 64 * KIB,
    .size[TIMING_L2] = 1 * MIB,
    .size[TIMING_LLC] = 8 * MIB,
    .size[TIMING_DTLB] = 48,
    .size[TIMING_ITLB] = 48,
    .size[TIMING_STLB] = 1280,
};

/* Neoverse N2 has a second pipeline for integer work of several cycles. */
enum {
    N2_M0 = 1 << 0,
    N2_M = 3 << 0,
    N2_I = 15 << 0,
    N2_V0 = 1 << 4,
    N2_V1 = 1 << 5,
    N2_V = N2_V0 | N2_V1,
};

const CoreTiming neoverse_n2_timing = {
    .width = 5,
    .window = 160,
    .operations = {
        [OP_NOP] = COST(0, 0, 0, 1),
        [OP_ALU] = COST(1, N2_I, 1, 1),
        [OP_SCALED_ADD] = COST(2, N2_M, 1, 1),
        [OP_SHIFT] = COST(1, N2_I, 1, 1),
        [OP_VARIABLE_SHIFT] = COST(1, N2_I, 1, 1),
        [OP_SELECT] = COST(1, N2_I, 1, 1),
        [OP_BITS] = COST(2, N2_M, 1, 1),
        [OP_MULTIPLY] = COST(2, N2_M, 1, 1),
        [OP_MULTIPLY_64] = COST(2, N2_M, 1, 1),
        [OP_MULTIPLY_HIGH] = COST(3, N2_M, 1, 1),
        [OP_DIVIDE] = DIVIDES(12, N2_M0, 1, 8),
        [OP_DIVIDE_64] = DIVIDES(20, N2_M0, 1, 12),
        [OP_BRANCH] = COST(1, 0, 0, 1),

        [OP_VECTOR_MOVE] = COST(2, N2_V, 1, 1),
        [OP_VECTOR] = COST(2, N2_V, 1, 1),
        [OP_VECTOR_COMPARE] = COST(2, N2_V, 1, 1),
        [OP_VECTOR_SHIFT] = COST(2, N2_V1, 1, 1),
        [OP_SHUFFLE] = COST(2, N2_V, 1, 1),
        [OP_PERMUTE] = COST(2, N2_V, 1, 1),
        [OP_REDUCE] = COST(4, N2_V1, 1, 1),
        [OP_VECTOR_MULTIPLY] = COST(4, N2_V0, 1, 1),
        [OP_VECTOR_MULTIPLY_SLOW] = COST(4, N2_V0, 1, 1),
        [OP_TO_VECTOR] = COST(3, N2_M0, 1, 1),
        [OP_FROM_VECTOR] = COST(2, N2_V, 1, 1),
        [OP_CIPHER] = COST(2, N2_V, 1, 1),
        [OP_HASH] = COST(4, N2_V0, 1, 1),

        [OP_FP_ADD] = COST(2, N2_V, 1, 1),
        [OP_FP_MULTIPLY] = COST(3, N2_V, 1, 1),
        [OP_FP_FUSED] = COST(4, N2_V, 1, 1),
        [OP_FP_COMPARE] = COST(2, N2_V0, 1, 1),
        [OP_FP_CONVERT] = COST(3, N2_V0, 1, 1),
        [OP_FP_ROUND] = COST(3, N2_V0, 1, 1),
        [OP_FP_FROM_INTEGER] = COST(3, N2_M0, 1, 1),
        [OP_FP_TO_INTEGER] = COST(3, N2_V0, 1, 1),
        [OP_FP_DIVIDE] = DIVIDES(10, N2_V0, 1, 4),
        [OP_FP_DIVIDE + OP_DOUBLE] = DIVIDES(15, N2_V0, 1, 7),
        [OP_FP_DIVIDE + OP_WIDE] = DIVIDES(10, N2_V0, 1, 9),
        [OP_FP_DIVIDE + OP_DOUBLE + OP_WIDE] = DIVIDES(15, N2_V0, 1, 14),
        [OP_FP_ROOT] = DIVIDES(9, N2_V0, 1, 4),
        [OP_FP_ROOT + OP_DOUBLE] = DIVIDES(16, N2_V0, 1, 8),
        [OP_FP_ROOT + OP_WIDE] = DIVIDES(10, N2_V0, 1, 9),
        [OP_FP_ROOT + OP_DOUBLE + OP_WIDE] = DIVIDES(16, N2_V0, 1, 15),

        [OP_COMPLEX] = COST(6, N2_V, 4, 2),
        [OP_STRING] = COST(10, N2_I, 4, 4),
        [OP_ATOMIC] = {8, N2_I, 1, 1, 0, ORDER_LOADS},
        [OP_FENCE] = {8, 0, 0, 1, 0, ORDER_LOADS},
        [OP_BARRIER] = {4, 0, 0, 1, 0, ORDER_ALL},
        [OP_SERIALIZE] = {20, 0, 0, 1, 0, ORDER_ALL},
        [OP_MICROCODE] = {40, 0, 0, 1, 0, ORDER_ALL},
        [OP_PAUSE] = COST(0, 0, 0, 1),
    },

    .load_ports = 3,
    .store_ports = 2,
    .port_bytes = 16,
    .vector_latency = 2,
    .blocked_latency = 6,
    .latency = {4, 13, 42, 60, 60, 75, 200},
    .prefetched_latency = 8,
    .memory_pace = 10,
    .fill_buffers = 20,
    .stlb_latency = 5,
    .walk_latency = 30,

    .decoded_lines = 128,
    .decode_bytes = 16,
    .decoder_switch = 1,
    .unknown_branch = 4,
    .recovery = 8,
    .refetch = 2,
    /* Arm's TopDown formulas for this core take these back. */
    .recovery_starved = 1,
    .recovery_blocked = 3,

    .in_order_stalls = {
        [OP_DIVIDE] = 12,
        [OP_DIVIDE_64] = 20,
        [OP_FP_DIVIDE ... OP_COMPLEX - 1] = 15,
        [OP_BARRIER] = 1,
    },

    .bus_cycle = 100,
    .size[TIMING_L1D] = 64 * KIB,
    .size[TIMING_L1I] = 64 * KIB,
    .size[TIMING_L2] = 512 * KIB,
    .size[TIMING_LLC] = 8 * MIB,
    .size[TIMING_DTLB] = 44,
    .size[TIMING_ITLB] = 48,
    .size[TIMING_STLB] = 1280,
};
/* clang-format on */

const PmuEvent *core_find_event(const Core *core, uint32_t code)
{
    for (const PmuEvent *event = core->events; event->name; event++) {
        if (event->code == code) {
            return event;
        }
    }
    return NULL;
}
