/*
 * Single steps, watchpoints and breakpoints, as gdb, rr and perf use them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <signal.h>
#include <stddef.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include "guest-tests/lib/event.h"
#include "guest-tests/lib/harness.h"

#define DR(n) offsetof(struct user, u_debugreg[n])
#define DR6_B0 0x1
#define DR6_BS 0x4000
#define DR6_CAUSES 0x400f
#define DR7_WRITES_TO_8_BYTES 0x90001

static volatile long word;

/* Returns the causes of the trap that stops the child. */
static long resume(pid_t child, enum __ptrace_request how)
{
    int status;

    MUST(ptrace(how, child, 0, 0));
    MUST(waitpid(child, &status, 0));
    CHECK_EQ(status, W_STOPCODE(SIGTRAP));
    return ptrace(PTRACE_PEEKUSER, child, DR(6), 0) & DR6_CAUSES;
}

TEST(step_onto_a_watched_store, "timeout=30")
{
    pid_t child = (pid_t)MUST(fork());
    int status;

    if (child == 0) {
        ptrace(PTRACE_TRACEME, 0, 0, 0);
        __asm__ volatile("int3; movq $1, %0; nop; movq $2, %0; nop"
                         : "=m"(word));
        _exit(7);
    }
    MUST(waitpid(child, &status, 0));
    MUST(ptrace(PTRACE_POKEUSER, child, DR(0), &word));
    MUST(ptrace(PTRACE_POKEUSER, child, DR(7), DR7_WRITES_TO_8_BYTES));
    CHECK_EQ(resume(child, PTRACE_SINGLESTEP), DR6_BS | DR6_B0);
    CHECK_EQ(resume(child, PTRACE_SINGLESTEP), DR6_BS);
    CHECK_EQ(resume(child, PTRACE_CONT), DR6_B0);
    CHECK_EQ(resume(child, PTRACE_SINGLESTEP), DR6_BS);
    MUST(ptrace(PTRACE_CONT, child, 0, 0));
    MUST(waitpid(child, &status, 0));
    CHECK_EQ(status, W_EXITCODE(7, 0));
}

extern const char loop_head[];

/* An odd period puts every other interrupt just before the loop's head. */
TEST(breakpoint_after_an_interrupt, "timeout=30")
{
    const long passes = 2000, period = 101;
    struct perf_event_attr stop = breakpoint_attr(loop_head);
    struct perf_event_attr attr =
        event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
    long left = passes, at_head = 0;
    const uint64_t *sample;
    int breakpoint, sampler;
    Ring *ring;

    breakpoint = event_open(&stop, -1);
    attr.sample_period = period;
    attr.sample_type = PERF_SAMPLE_IP;
    sampler = event_open(&attr, -1);
    ring = ring_map(sampler, 8);
    event_enable(breakpoint);
    event_enable(sampler);
    __asm__ volatile("loop_head: dec %0; jnz loop_head" : "+r"(left));
    event_disable(sampler);
    while ((sample = ring_next_sample(ring))) {
        at_head += sample[0] == (uintptr_t)loop_head;
    }
    CHECK_RANGE(at_head, passes / period / 2, 2 * passes / period + 1);
    CHECK_EQ(event_read(breakpoint), passes);
}
