/*
 * With pmi-skid=17 the interrupt, and only the interrupt, is 17 instructions
 * late.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/tests/bare/buffer.h"
#include "hw-pmu/intel/tests/bare/interrupts.h"

#define SKID 17L

TEST(the_interrupt_is_late, "")
{
    catch_interrupts(LVT_NMI);
    sample(0, INSTRUCTIONS, 100);
    run(nops_64, 1000, USER_64, BIT(0));
    CHECK_EQ(interrupt_count, 10003 / (100 + SKID));
    for (long i = 0; i < interrupt_count; i++) {
        CHECK_EQ(interrupts[i].rip, nops_address_after((i + 1) * (100 + SKID)));
        CHECK_EQ(interrupts[i].counter0, SKID);
    }
}

TEST(the_record_is_not, "")
{
    catch_interrupts(LVT_NMI);
    buffer_start(0, BASIC_SIZE, BASIC_SIZE);
    buffer_sample(0, INSTRUCTIONS | USR, 1003);
    run(nops_64, 150, USER_64, BIT(0));
    CHECK_EQ(buffer[1], nops_address_after(1002));
    CHECK_EQ(interrupt_count, 1);
    CHECK_EQ(interrupts[0].rip, nops_address_after(1003 + SKID));
}
