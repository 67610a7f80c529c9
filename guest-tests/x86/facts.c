/*
 * The exact events that tell kinds of instruction apart, against loops of known
 * content; and the reference cycles, against the TSC.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <unistd.h>
#include <x86intrin.h>

#include "guest-tests/lib/event.h"
#include "guest-tests/lib/harness.h"

#define PASSES 1000

/* Runs @code @passes times, with RDI pointing to three lines of zeroes. */
#define LOOP(name, code)                                 \
    static void name(long passes)                        \
    {                                                    \
        _Alignas(64) static char lines[192];             \
                                                         \
        asm volatile("1:" code "; dec %0; jnz 1b"        \
                     : "+r"(passes)                      \
                     : "D"(lines)                        \
                     : "rax", "xmm0", "xmm1", "memory"); \
    }

LOOP(arithmetic,
     "addsd %%xmm1, %%xmm0; vfmadd231sd %%xmm1, %%xmm1, %%xmm0;"
     "mulss (%%rdi), %%xmm0; sqrtss %%xmm1, %%xmm1; minss %%xmm1, %%xmm0;"
     "rcpss %%xmm1, %%xmm0; divpd %%xmm1, %%xmm0;"
     "haddps %%xmm1, %%xmm0; dpps $0, %%xmm1, %%xmm0; subps %%xmm1, %%xmm0;"
     "maxps %%xmm1, %%xmm0; vaddsubpd %%ymm1, %%ymm1, %%ymm0;"
     "vfnmsub132pd %%ymm1, %%ymm1, %%ymm0; vfmaddsub213ps %%ymm1, %%ymm1, "
     "%%ymm0;"
     /* None of these is arithmetic. */
     "andps %%xmm1, %%xmm0; cmpltsd %%xmm1, %%xmm0; cvtsd2ss %%xmm1, %%xmm0;"
     "ucomisd %%xmm1, %%xmm0; paddd %%xmm1, %%xmm0; fld1; fstp %%st")

LOOP(accesses,
     "mov 56(%%rdi), %%rax; mov 57(%%rdi), %%rax; mov 63(%%rdi), %%al;"
     "vmovups 32(%%rdi), %%ymm0; vmovups 40(%%rdi), %%ymm0;"
     "movups %%xmm0, 49(%%rdi); add %%eax, 62(%%rdi); add %%eax, 60(%%rdi);"
     "lock incl (%%rdi); xchg %%rax, 8(%%rdi); xchg %%rax, %%rax;"
     "lock cmpxchg %%rax, 124(%%rdi); lea 63(%%rdi), %%rax")

LOOP(hints, "prefetchnta (%%rdi); prefetcht0 63(%%rdi); prefetcht0 0;"
            "prefetcht1 (%%rdi); prefetcht2 (%%rdi); prefetcht2 64(%%rdi);"
            "prefetchw (%%rdi); nop; nopw 0(%%rax, %%rax); endbr64; pause")

LOOP(integers,
     "paddd %%xmm1, %%xmm0; psubusb %%xmm1, %%xmm0; psadbw %%xmm1, %%xmm0;"
     "vpaddq %%ymm1, %%ymm1, %%ymm0; vpmulld %%ymm1, %%ymm1, %%ymm0;"
     "vpmaddwd %%ymm1, %%ymm1, %%ymm0; pshufb %%xmm1, %%xmm0;"
     "vpermq $1, %%ymm1, %%ymm0; lfence; mfence; clflush (%%rdi);"
     /* None of these is counted. */
     "pmullw %%xmm1, %%xmm0; pand %%xmm1, %%xmm0; addps %%xmm1, %%xmm0")

LOOP(divisions, "mov $9, %%ax; divb %%al; divsd %%xmm1, %%xmm0;"
                "sqrtps %%xmm1, %%xmm0; imul %%eax, %%eax; clflush (%%rdi)")

static uint32_t pmu_type = PERF_TYPE_RAW;

/* What the test's own code adds is the same for any number of passes. */
static long count_in_a_pass(uint64_t code, void (*loop)(long passes))
{
    struct perf_event_attr attr = event_attr(pmu_type, code);
    int fd = event_open(&attr, -1);
    uint64_t totals[3];

    for (int i = 0; i < 3; i++) {
        event_enable(fd);
        loop(1 + (i == 2) * PASSES);
        event_disable(fd);
        totals[i] = event_read(fd);
    }
    close(fd);
    totals[2] -= 2 * totals[1] - totals[0];
    CHECK_EQ(totals[2] % PASSES, 0);
    return (long)totals[2] / PASSES;
}

TEST(floating_point, "")
{
    CHECK_EQ(count_in_a_pass(0x01c7, arithmetic), 1 + 2);
    CHECK_EQ(count_in_a_pass(0x02c7, arithmetic), 4);
    CHECK_EQ(count_in_a_pass(0x04c7, arithmetic), 1);
    CHECK_EQ(count_in_a_pass(0x08c7, arithmetic), 3 + 2);
    CHECK_EQ(count_in_a_pass(0x10c7, arithmetic), 1 + 2);
    CHECK_EQ(count_in_a_pass(0x20c7, arithmetic), 2);
    CHECK_EQ(count_in_a_pass(0x03c7, arithmetic), 7);
    CHECK_EQ(count_in_a_pass(0xfcc7, arithmetic), 11);
    CHECK_EQ(count_in_a_pass(0x10b1, arithmetic), 2);
}

TEST(locked_and_split, "boards=icelake")
{
    CHECK_EQ(count_in_a_pass(0x83d0, accesses), 11);
    CHECK_EQ(count_in_a_pass(0x21d0, accesses), 3);
    CHECK_EQ(count_in_a_pass(0x41d0, accesses), 4);
    CHECK_EQ(count_in_a_pass(0x42d0, accesses), 3);
    CHECK_EQ(count_in_a_pass(0x10f4, accesses), 1);
}

TEST(of_golden_cove, "boards=sapphirerapids")
{
    CHECK_EQ(count_in_a_pass(0x03e7, integers), 3);
    CHECK_EQ(count_in_a_pass(0x0ce7, integers), 1);
    CHECK_EQ(count_in_a_pass(0x80e7, integers), 2);
    CHECK_EQ(count_in_a_pass(0x40e7, integers), 2);
    CHECK_EQ(count_in_a_pass(0x20e0, integers), 1);
    CHECK_EQ(count_in_a_pass(0x0f40, hints), 7);
    CHECK_EQ(count_in_a_pass(0x102c, accesses), 1);
}

TEST(of_gracemont, "boards=alderlake")
{
    pmu_type = event_pmu_type("cpu_atom");
    pin_to_cpu(2);
    CHECK_EQ(count_in_a_pass(0x10c2, divisions), 1);
    CHECK_EQ(count_in_a_pass(0x08c2, divisions), 2);
    CHECK_EQ(count_in_a_pass(0xffe0, divisions), 1);
    CHECK_EQ(count_in_a_pass(0x43d0, accesses), 4 + 3);
}

static void check_hints(void)
{
    CHECK_EQ(count_in_a_pass(0x0132, hints), 1);
    CHECK_EQ(count_in_a_pass(0x0232, hints), 2);
    CHECK_EQ(count_in_a_pass(0x0432, hints), 3);
    CHECK_EQ(count_in_a_pass(0x0832, hints), 1);
    CHECK_EQ(count_in_a_pass(0x0f32, hints), 7);
    CHECK_EQ(count_in_a_pass(0x02c0, hints), 3);
    CHECK_EQ(count_in_a_pass(0x40cc, hints), 1);
}

TEST(prefetches_and_nops, "boards=icelake")
{
    check_hints();
}

TEST(in_order, "boards=icelake\nset=in-order=on")
{
    check_hints();
    CHECK_EQ(count_in_a_pass(0x41d0, accesses), 4);
}

static int open_reference(pid_t pid, int cpu, bool user, bool kernel)
{
    struct perf_event_attr attr =
        event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES);

    attr.disabled = 0;
    attr.exclude_user = !user;
    attr.exclude_kernel = !kernel;
    return (int)MUST(event_try_open(&attr, pid, cpu, -1));
}

/* The clock follows instructions, so the host's load makes no difference. */
#define STEADY_CLOCK "set=icount=shift=5"

/* The percentage of the TSC's ticks that it counts while @work runs. */
static long reference_share(int fd, void (*work)(long passes))
{
    uint64_t tsc = __rdtsc(), ticks = event_read(fd);

    work(200L * PASSES);
    ticks = event_read(fd) - ticks;
    tsc = __rdtsc() - tsc;
    close(fd);
    return (long)(100 * ticks / tsc);
}

static void call_kernel(long passes)
{
    while (passes--) {
        getppid();
    }
}

static void rest(long microseconds)
{
    usleep(microseconds);
}

TEST(reference_cycles_follow_the_tsc, STEADY_CLOCK)
{
    pin_to_cpu(0);
    CHECK_RANGE(reference_share(open_reference(-1, 0, true, true), accesses),
                99, 100);
    CHECK_RANGE(reference_share(open_reference(-1, 0, false, true), accesses),
                0, 10);
    CHECK_RANGE(
        reference_share(open_reference(-1, 0, true, false), call_kernel), 1,
        20);
    CHECK_RANGE(reference_share(open_reference(-1, 0, true, true), rest), 0,
                10);
}

TEST(reference_cycles_sample, STEADY_CLOCK)
{
    struct perf_event_attr attr =
        event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES);
    long samples = 0;
    Ring *ring;
    int fd;

    attr.sample_period = 1000000;
    attr.sample_type = PERF_SAMPLE_IP;
    fd = event_open(&attr, -1);
    ring = ring_map(fd, 8);
    event_enable(fd);
    accesses(100L * PASSES);
    event_disable(fd);
    while (ring_next_sample(ring)) {
        samples++;
    }
    /* A pass is 15 instructions, of 32 ticks each. */
    CHECK_RANGE(samples, 47, 49);
}
