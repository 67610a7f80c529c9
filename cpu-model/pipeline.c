/*
 * Setting up the scoreboard, and sharing out its time.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/pipeline.h"

#include <string.h>

#include "cpu-model/timing.h"

enum {
    DIVIDER_GROUP,
    FP_DIVIDER_GROUP,
};

static void pipeline_add_use(PortUses *uses, unsigned group, unsigned busy)
{
    g_assert(uses->count < MAX_GROUP_USES && group < MAX_PORT_GROUPS);
    uses->groups[uses->count] = group;
    uses->busy[uses->count++] = busy;
}

/* Every operation that can run only on these @ports keeps them busy. */
static void pipeline_add_group(Pipeline *p, const CoreTiming *core,
                               unsigned group, unsigned ports)
{
    for (Operation i = 0; i < OPERATIONS; i++) {
        const OperationCost *cost = &core->operations[i];

        if (cost->ports && !(cost->ports & ~ports)) {
            pipeline_add_use(&p->uses[i], group,
                             ticks(cost->busy) / __builtin_popcount(ports));
        }
    }
}

void pipeline_init(Pipeline *p, const CoreTiming *core)
{
    bool seen[1 << CORE_MAX_PORTS] = {true};
    unsigned group = FP_DIVIDER_GROUP;

    g_assert(core->window <= CORE_MAX_WINDOW &&
             TICKS_PER_CYCLE % core->width == 0);
    p->size = core->window;
    p->slot = TICKS_PER_CYCLE / core->width;
    p->blocked = ticks(core->blocked_latency);
    seen[core->operations[OP_ALU].ports] = true;
    for (Operation i = 0; i < OPERATIONS; i++) {
        const OperationCost *cost = &core->operations[i];

        g_assert((cost->slots || i == OP_NONE) &&
                 cost->slots * p->slot <= UINT8_MAX);
        p->uses[i].order = cost->order;
        if (cost->divider) {
            pipeline_add_use(&p->uses[i],
                             i < OP_FP_DIVIDE ? DIVIDER_GROUP
                                              : FP_DIVIDER_GROUP,
                             ticks(cost->divider));
        }
        if (!seen[cost->ports]) {
            seen[cost->ports] = true;
            pipeline_add_group(p, core, ++group, cost->ports);
        }
    }
}

static void pipeline_account_parts(Timing *t, uint64_t waited)
{
    Pipeline *p = &t->pipeline;
    uint64_t accessed = p->accessed / p->slot;
    uint64_t wrong = MIN(accessed, p->wrong_accesses);

    t->counts[SIGNAL_HEAVY_SLOTS] += p->heavy;
    t->counts[SIGNAL_MEMORY_SLOTS] += accessed - wrong;
    p->heavy = 0;
    p->accessed -= accessed * p->slot;
    p->wrong_accesses -= wrong;
    p->waited_lately += waited;
    p->accessed_lately += accessed;
}

/*
 * Delays were counted as they came. Any other slot in which nothing retired is
 * the backend's, unless it stands for the wrong path. How often this is called
 * makes no difference.
 */
void pipeline_account(Timing *t)
{
    Pipeline *p = &t->pipeline;
    uint64_t now = p->clock / p->slot, retired = p->retired / p->slot;
    uint64_t waited = now - p->accounted - retired;
    uint64_t wrong = MIN(waited, p->wrong_path);

    t->counts[SIGNAL_RETIRING_SLOTS] += retired;
    t->counts[SIGNAL_DECODED_SLOTS] += t->in_order ? retired : 0;
    t->counts[SIGNAL_BAD_SPECULATION_SLOTS] += wrong;
    t->counts[SIGNAL_WRONG_PATH_SLOTS] += wrong;
    t->counts[SIGNAL_BACKEND_SLOTS] += waited - wrong;
    p->wrong_path -= wrong;
    p->useful += retired;
    p->retired = 0;
    p->accounted = now;
    pipeline_account_parts(t, waited);
}

/*
 * The wait for the branch has passed on the clock as the backend's, and counts
 * cannot fall. So as many of its next slots are bad speculation instead. The
 * wrong path can fill the window and no more. Accesses give up the share that
 * they had in the waits before it.
 */
void pipeline_take_wrong_path(Timing *t, uint64_t resolved)
{
    Pipeline *p = &t->pipeline;
    uint64_t slots = (later(resolved, p->issue) - p->issue) / p->slot;

    pipeline_account(t);
    p->wrong_path = MIN(p->wrong_path + slots, p->size);
    p->wrong_accesses = MIN(p->wrong_accesses + slots * p->accessed_lately /
                                                    later(p->waited_lately, 1),
                            p->wrong_path);
    p->waited_lately = p->accessed_lately = 0;
}

void pipeline_rewind_window(Pipeline *p)
{
    memmove(p->window, &p->window[p->oldest], p->size * sizeof(*p->window));
    p->oldest = 0;
}
