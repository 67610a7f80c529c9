/*
 * Overflows interrupt right after the instruction that caused them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/tests/bare/interrupts.h"

#define PASSES 200
#define TOTAL (PASSES * NOPS_LENGTH + 3)

extern const char halts_64[];

static void check_period(uint32_t lvt, long period, long passes)
{
    long in_loop = passes * NOPS_LENGTH;

    catch_interrupts(lvt);
    sample(0, INSTRUCTIONS, period);
    run(nops_64, passes, USER_64, BIT(0));
    CHECK_RANGE(interrupt_count, in_loop / period, (in_loop + 3) / period);
    for (long i = 0; i < in_loop / period; i++) {
        CHECK_EQ(interrupts[i].rip, nops_address_after((i + 1) * period));
        CHECK_EQ(interrupts[i].status, BIT(0));
        CHECK_EQ(interrupts[i].counter0, 0);
        CHECK_EQ(interrupts[i].lvt, lvt | LVT_MASKED);
    }
}

TEST(any_period_by_nmi, "")
{
    for (long period = 1; period <= 23; period++) {
        check_period(LVT_NMI, period, PASSES);
    }
    check_period(LVT_NMI, 65536, 100000);
    check_period(LVT_NMI, 100003, 100000);
}

TEST(fixed_vector, "")
{
    check_period(VECTOR_PMI, 13, PASSES);
}

/* Each pass of the workload has ten instructions and ends with a branch. */
TEST(any_mix_of_counters, "")
{
    long next = 0;

    catch_interrupts(LVT_NMI);
    sample(0, INSTRUCTIONS, 7);
    sample(3, INSTRUCTIONS, 11);
    sample(7, COND, 3);
    program(FIXED, USR, 0);
    run(nops_64, PASSES, USER_64, BIT(0) | BIT(3) | BIT(7) | BIT(FIXED));
    for (long n = 1; n <= TOTAL; n++) {
        uint64_t status = (n % 7 ? 0 : BIT(0)) | (n % 11 ? 0 : BIT(3)) |
                          (n > 1 && n % 30 == 1 ? BIT(7) : 0);

        if (status) {
            CHECK_EQ(interrupts[next].instructions, n);
            CHECK_EQ(interrupts[next++].status, status);
        }
    }
    CHECK_EQ(interrupt_count, next);
}

/* A cold load takes far more than the period, and the rest far less. */
TEST(modelled_events_stop_on_the_instruction_too, "")
{
    static const struct {
        uint16_t event;
        uint64_t period;
    } cases[] = {{CYCLES, 100}, {LLC_MISSES, 1}};

    for (size_t c = 0; c < ARRAY_SIZE(cases); c++) {
        long after_load = 0;

        flush_touched(PASSES);
        catch_interrupts(LVT_NMI);
        sample(0, cases[c].event, cases[c].period);
        run(touches_64, PASSES, USER_64, BIT(0));
        for (long i = 0; i < interrupt_count; i++) {
            after_load += interrupts[i].rip == (uintptr_t)touches_store;
        }
        CHECK_EQ(after_load, PASSES);
        CHECK_RANGE(interrupt_count, PASSES, PASSES + 4);
    }
}

TEST(a_counter_wraps_at_48_bits_without_interrupting, "")
{
    catch_interrupts(LVT_NMI);
    program(2, INSTRUCTIONS | USR, TOTAL + 1);
    program(3, INSTRUCTIONS | USR, TOTAL);
    program(FIXED, USR, 100);
    program(4, INSTRUCTIONS | USR, COUNTER_MASK + 1 - (BIT(47) - 5));
    run(nops_64, PASSES, USER_64, 0x1c | BIT(FIXED));
    CHECK_EQ(read_counter(2), COUNTER_MASK);
    CHECK_EQ(read_counter(3), 0);
    CHECK_EQ(read_counter(FIXED), TOTAL - 100);
    CHECK_EQ(read_counter(4), BIT(47) - 5 + TOTAL);
    CHECK_EQ(rdmsr(MSR_STATUS), BIT(3) | BIT(FIXED));
    CHECK_EQ(interrupt_count, 0);
}

TEST(freeze_on_pmi, "")
{
    wrmsr(MSR_DEBUGCTL, BIT(12));
    program(0, INSTRUCTIONS | USR | INT, 55);
    program(FIXED, USR, 0);
    run(nops_64, PASSES, USER_64, BIT(0) | BIT(FIXED));
    CHECK_EQ(rdmsr(MSR_STATUS), BIT(0) | BIT(59));
    CHECK_EQ(read_counter(FIXED), 55);

    wrmsr(MSR_STATUS_RESET, BIT(59));
    run(nops_64, PASSES, USER_64, BIT(FIXED));
    CHECK_EQ(read_counter(FIXED), 55 + TOTAL);
}

static void overflow_while_masked(void)
{
    catch_interrupts(LVT_NMI);
    *apic(APIC_LVT_PMI) = LVT_NMI | LVT_MASKED;
    program(0, INSTRUCTIONS | USR | INT, 55);
    run(nops_64, PASSES, USER_64, BIT(0));
    CHECK_EQ(interrupt_count, 0);
}

static long interrupts_after_unmasking(void)
{
    *apic(APIC_LVT_PMI) = LVT_NMI;
    run(nops_64, 1, USER_64, 0);
    return interrupt_count;
}

TEST(a_masked_interrupt_waits_unless_acknowledged, "")
{
    overflow_while_masked();
    CHECK_EQ(interrupts_after_unmasking(), 1);
    CHECK_EQ(interrupts_after_unmasking(), 1);

    overflow_while_masked();
    wrmsr(MSR_STATUS_RESET, BIT(0));
    CHECK_EQ(interrupts_after_unmasking(), 0);
}

/* STI is the sixth instruction that counts, and HLT's opcode is 0xf4. */
TEST(no_interrupt_parts_sti_from_hlt, "")
{
    catch_interrupts(LVT_NMI);
    *apic(APIC_LVT_TIMER) = VECTOR_TIMER;
    program(0, INSTRUCTIONS | OS | INT, 6);
    run(halts_64, 1, KERNEL_64, BIT(0));
    CHECK_EQ(interrupt_count, 1);
    CHECK_EQ(((const uint8_t *)interrupts[0].rip)[-1], 0xf4);
}
