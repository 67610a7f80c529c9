/*
 * The exact events that tell kinds of instruction and exception apart, against
 * loops of known content.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "guest-tests/lib/event.h"
#include "guest-tests/lib/harness.h"

#define BOARD "boards=coresight"
#define PASSES 1000

/* Runs @code @passes times, with %1 pointing to lines of zeroes. */
#define LOOP(name, code)                                              \
    static void name(long passes)                                     \
    {                                                                 \
        _Alignas(64) static char lines[128];                          \
                                                                      \
        asm volatile(".arch armv8.2-a+crypto+rcpc; 1:" code           \
                     "; subs %0, %0, 1; b.ne 1b"                      \
                     : "+r"(passes)                                   \
                     : "r"(lines)                                     \
                     : "x0", "x1", "x8", "v0", "v1", "cc", "memory"); \
    }

LOOP(processing,
     "add x0, x0, 1; mul x0, x0, x1; csel x0, x0, x1, eq; nop;"
     "fadd d0, d0, d1; fmadd s0, s0, s1, s1; scvtf d0, x0;"
     "add v0.4s, v0.4s, v1.4s; fmul v0.2d, v0.2d, v1.2d; dup v0.8b, w0;"
     "movi v0.2d, 0; add d0, d0, d1; aese v0.16b, v1.16b;"
     "sha256h q0, q1, v1.4s; dmb ish; dmb ishld; dsb ish; isb; isb; isb")

LOOP(accesses, "ldr x0, [%1]; ldur x0, [%1, 4]; ldur w0, [%1, 4];"
               "ldp x0, x1, [%1, 8]; ldur q0, [%1, 8]; sturh w0, [%1, 1];"
               "ldar x0, [%1]; ldapr x0, [%1]; stlr x0, [%1];"
               "ldaddal x0, x0, [%1]; prfm pldl1keep, [%1, 3]")

/* With no reservation, a store fails. */
LOOP(exclusives, "2: ldaxr x0, [%1]; stxr w1, x0, [%1]; cbnz w1, 2b;"
                 "stlxr w1, x0, [%1]; stxr w1, x0, [%1]")

/* getppid(), an undefined instruction, and a load from address 0. */
LOOP(exceptions, "mov x8, 173; svc 0; udf 0; udf 0; mov x0, 0; ldr x0, [x0];"
                 "ldr x0, [x0]; ldr x0, [x0]")

/* What the test's own code adds is the same for any number of passes. */
static long count_in_all_passes(uint64_t code, void (*loop)(long passes))
{
    struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, code);
    int fd = event_open(&attr, -1);
    uint64_t totals[3];

    for (int i = 0; i < 3; i++) {
        event_enable(fd);
        loop(1 + (i == 2) * PASSES);
        event_disable(fd);
        totals[i] = event_read(fd);
    }
    close(fd);
    return (long)(totals[2] - 2 * totals[1] + totals[0]);
}

#define CHECK_PASS(code, loop, count) \
    CHECK_EQ(count_in_all_passes(code, loop), (count)*PASSES)

TEST(kinds_of_instruction, BOARD)
{
    CHECK_PASS(0x73, processing, 3 + 1);
    CHECK_PASS(0x75, processing, 3);
    CHECK_PASS(0x74, processing, 5);
    CHECK_PASS(0x77, processing, 2);
    CHECK_PASS(0x7e, processing, 2);
    CHECK_PASS(0x7d, processing, 1);
    CHECK_PASS(0x7c, processing, 3);
}

TEST(kinds_of_access, BOARD)
{
    CHECK_PASS(0x70, accesses, 8);
    CHECK_PASS(0x71, accesses, 3);
    CHECK_PASS(0x68, accesses, 2);
    CHECK_PASS(0x69, accesses, 1);
    CHECK_PASS(0x90, accesses, 3);
    CHECK_PASS(0x91, accesses, 2);
}

/* An interrupt between the first two makes that store fail too. */
TEST(exclusives, BOARD)
{
    CHECK_PASS(0x6d, exclusives, 1);
    CHECK_RANGE(count_in_all_passes(0x6e, exclusives), 2 * PASSES - 20,
                2 * PASSES + 20);
    CHECK_RANGE(count_in_all_passes(0x6c, exclusives), PASSES - 20,
                PASSES + 20);
}

static void skip_instruction(int signal, siginfo_t *info, void *context)
{
    (void)signal;
    (void)info;
    ((ucontext_t *)context)->uc_mcontext.pc += 4;
}

/* Each of the five handlers returns by a system call. */
TEST(exceptions, BOARD)
{
    struct sigaction action = {.sa_sigaction = skip_instruction,
                               .sa_flags = SA_SIGINFO};

    MUST(sigaction(SIGILL, &action, NULL));
    MUST(sigaction(SIGSEGV, &action, NULL));
    MUST(mlockall(MCL_CURRENT));
    CHECK_PASS(0x82, exceptions, 1 + 5);
    CHECK_PASS(0x81, exceptions, 2);
    CHECK_PASS(0x84, exceptions, 3);
    CHECK_PASS(0x8d, exceptions, 0);
}
