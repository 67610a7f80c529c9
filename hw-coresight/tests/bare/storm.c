/*
 * A driver gone wrong: seeded random values in every register of the PMU and of
 * CoreSight, while its own code is counted and traced. It goes through a sound
 * sequence again and again, and spoils some steps, so that much of the time the
 * devices do run. At the end it stops and clears them, with no reset.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stddef.h>
#include <stdint.h>

#include "hw-coresight/tests/bare/layout.h"

#define STEPS 200000
#define BLOCKS 6
#define BLOCK_STRIDE 0x10000
#define CODE 0x40201240 /* somewhere in this program, for the comparators */
#define ETR_RWP (ETR + 0x018)

#define WORD(address) (*(volatile uint32_t *)(uintptr_t)(address))
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* @value goes to @count registers in a row. */
typedef struct Write {
    uint32_t address, count, value;
} Write;

/* clang-format off */
static const Write stop_and_clear[] = {
    {ETM + 0x004, 1, 0},
    {ETF + 0x304, 1, 0x1043}, {ETR + 0x304, 1, 0x1043}, {ETB + 0x304, 1, 0x1043},
    {ETF + 0x020, 1, 0},      {ETR + 0x020, 1, 0},      {ETB + 0x020, 1, 0},
    {ETF + 0x028, 1, 0},      {ETR + 0x028, 1, 0},      {ETB + 0x028, 1, 0},
    {ETF + 0x014, 3, 0},      {ETR + 0x014, 3, 0},      {ETB + 0x014, 3, 0},
    {ETR + 0x110, 1, 0},      {ETR + 0x118, 2, 0},
    {FUNNEL, 2, 0},           {REPLICATOR, 2, 0},
    {ETM + 0x010, 1, 0},      {ETM + 0x020, 2, 0},      {ETM + 0x030, 5, 0},
    {ETM + 0x080, 3, 0},      {ETM + 0x100, 3, 0},      {ETM + 0x118, 2, 0},
    {ETM + 0x140, 2, 0},      {ETM + 0x150, 2, 0},      {ETM + 0x160, 2, 0},
    {ETM + 0x208, 14, 0},     {ETM + 0x400, 16, 0},     {ETM + 0x480, 16, 0},
};

static const Write start[] = {
    {ETR + 0x004, 1, 0x400},  {ETR + 0x118, 1, BUFFER}, {ETF + 0x028, 1, 2},
    {ETR + 0x020, 1, 1},      {ETB + 0x020, 1, 1},      {ETF + 0x020, 1, 1},
    {ETM + 0x400, 1, CODE},   {ETM + 0x408, 1, CODE + 0x100},
    {FUNNEL, 1, 1},           {ETM + 0x300, 1, 0},      {ETM + 0x010, 1, 0x800},
    {ETM + 0x040, 1, 0x10},   {ETM + 0x080, 1, 0x201},  {ETM + 0x004, 1, 1},
};
/* clang-format on */

static uint64_t state;

static uint32_t below(uint64_t limit)
{
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 32) % limit;
}

static uint32_t any_value(void)
{
    uint32_t bits = below(UINT64_C(1) << 32);

    switch (below(5)) {
    case 0:
        return bits % 4;
    case 1:
        return bits & 0xf800003f; /* an event, with its filter */
    case 2:
        return bits | 0xffffff00; /* a count that soon overflows */
    case 3:
        return BUFFER + bits % 0x4000;
    default:
        return bits;
    }
}

#define ACCESS(number, name)                                           \
    case number:                                                       \
        asm volatile("msr " name ", %0; mrs %0, " name : "+r"(value)); \
        break;
#define COUNTER(n)                         \
    ACCESS(20 + (n), "pmevcntr" #n "_el0") \
    ACCESS(30 + (n), "pmevtyper" #n "_el0")

/* Counter 6 does not exist, nor do the registers of EL2 at EL1. */
static void write_system_register(uint64_t value)
{
    /* clang-format off */
    switch (below(37)) {
    ACCESS(0, "pmcr_el0")        ACCESS(1, "pmcntenset_el0")
    ACCESS(2, "pmcntenclr_el0")  ACCESS(3, "pmovsclr_el0")
    ACCESS(4, "pmovsset_el0")    ACCESS(5, "pmintenset_el1")
    ACCESS(6, "pmintenclr_el1")  ACCESS(7, "pmselr_el0")
    ACCESS(8, "pmxevcntr_el0")   ACCESS(9, "pmxevtyper_el0")
    ACCESS(10, "pmccntr_el0")    ACCESS(11, "pmccfiltr_el0")
    ACCESS(12, "pmuserenr_el0")  ACCESS(13, "s3_3_c9_c12_4") /* PMSWINC_EL0 */
    ACCESS(14, "mdcr_el2")       ACCESS(15, "contextidr_el1")
    ACCESS(16, "s3_0_c1_c2_1")   ACCESS(17, "s3_4_c1_c2_1") /* TRFCR */
    COUNTER(0) COUNTER(1) COUNTER(2) COUNTER(3) COUNTER(4) COUNTER(5) COUNTER(6)
    default:
        asm volatile("isb");
    }
    /* clang-format on */
}

static void access_anywhere(void)
{
    uintptr_t address =
        ETM + below(BLOCKS) * BLOCK_STRIDE + below(below(2) ? 0x50 : 0x400) * 4;

    switch (below(4)) {
    case 0:
        (void)WORD(address);
        break;
    case 1:
        *(volatile uint8_t *)address = 1;
        break;
    default:
        WORD(address) = any_value();
    }
}

static void step(void)
{
    static uint32_t pointer;
    uint64_t overflows;

    write_system_register((uint64_t)any_value() << 32 | any_value());
    asm volatile("mrs %0, pmovsset_el0" : "=r"(overflows));
    WORD(OVERFLOWS) += overflows != 0;
    WORD(CAPTURES) += WORD(ETR_RWP) != pointer;
    pointer = WORD(ETR_RWP);
    if (below(8) == 0) {
        access_anywhere();
    }
}

/* One write in @odds is spoilt; none if that is 0. */
static void write_all(const Write *writes, size_t count, unsigned odds)
{
    for (const Write *w = writes; w < writes + count; w++) {
        for (uint32_t n = 0; n < w->count; n++) {
            WORD(w->address + 4 * n) =
                odds && below(odds) == 0 ? any_value() : w->value;
        }
    }
}

void storm(uint64_t seed);
void storm(uint64_t seed)
{
    state = seed;
    for (long i = 0; i < STEPS; i++) {
        if (below(100) == 0) {
            write_all(stop_and_clear, LENGTH(stop_and_clear), 2 + below(30));
            write_all(start, LENGTH(start), 20);
            asm volatile(
                "msr s3_0_c1_c2_1, %0; msr s3_4_c1_c2_1, %0" ::"r"(3L));
        }
        step();
    }
    write_all(stop_and_clear, LENGTH(stop_and_clear), 0);
    asm volatile("msr s3_0_c1_c2_1, xzr; msr s3_4_c1_c2_1, xzr; "
                 "msr pmcr_el0, xzr");
}
