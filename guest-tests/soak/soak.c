/*
 * Repeats an architecture's round of the soak until the time is up.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/soak/soak.h"

#include <sys/sysinfo.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "guest-tests/lib/harness.h"

#define KEYS "boards=icelake;coresight\ncpus=8\nslow=true\n"

void on_every_cpu(void (*work)(int cpu))
{
    for (int cpu = 0; cpu < SOAK_CPUS; cpu++) {
        if (MUST(fork()) == 0) {
            pin_to_cpu(cpu);
            srandom(random() + cpu);
            work(cpu);
            _exit(EXIT_SUCCESS);
        }
    }
    for (int cpu = 0; cpu < SOAK_CPUS; cpu++) {
        int status;

        MUST(wait(&status));
        CHECK_EQ(status, 0);
    }
}

static void soak(int seconds)
{
    time_t end = time(NULL) + seconds;
    int rounds = 0;

    CHECK_EQ(get_nprocs(), SOAK_CPUS);
    do {
        srandom(++rounds);
        soak_round();
    } while (time(NULL) < end);
    note("%d rounds", rounds);
}

TEST(one_round, KEYS "timeout=300")
{
    soak(0);
}

/* Only by name. launcher/tests/slow/soak runs it, and watches QEMU's memory. */
TEST(fifteen_minutes, KEYS "kernels=none\ntimeout=1800")
{
    soak(15 * 60);
}
