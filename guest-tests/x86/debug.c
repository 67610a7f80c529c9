/*
 * Single steps and watchpoints, as gdb and rr use them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <signal.h>
#include <stddef.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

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
