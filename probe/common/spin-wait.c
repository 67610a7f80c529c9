/*
 * On silicon a kernel waits microseconds for a lock or for the answer to an
 * IPI. Here the host may have put the other vCPU aside for many milliseconds,
 * and all that spinning would be counted and traced as the guest's work. So a
 * vCPU that keeps spinning sleeps on the host between its turns, which retires
 * nothing.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/helper-head.h.inc"
#include "exec/translation-block.h"
#include "qemu/timer.h"
#include "tcg/tcg-op.h"

#include "probe/common/spin-wait.h"

/* Hints that are further apart than this have real work between them. */
#define SAME_WAIT_NS 10000

#define FREE_TURNS 8

/* Each sleep is a share of the wait so far. An interrupt must wait it out. */
#define SLEEP_DIVISOR 4
#define MAX_SLEEP_NS 1000000

static void probe_spin_wait(void)
{
    static __thread int64_t began, last;
    static __thread unsigned turns;
    int64_t now = get_clock();

    if (now - last > SAME_WAIT_NS) {
        began = now;
        turns = 0;
    }
    if (++turns > FREE_TURNS) {
        g_usleep(1 +
                 MIN((now - began) / SLEEP_DIVISOR, MAX_SLEEP_NS) / SCALE_US);
        now = get_clock();
    }
    last = now;
}

void probe_gen_spin_wait(const DisasContextBase *db)
{
    static TCGHelperInfo info = {
        .name = "probe_spin_wait",
        .flags = TCG_CALL_NO_RWG,
        .typemask = dh_typemask(void, 0),
    };

    /* Otherwise no other vCPU can run while this one sleeps. */
    if (tb_cflags(db->tb) & CF_PARALLEL) {
        tcg_gen_call0(probe_spin_wait, &info, NULL);
    }
}
