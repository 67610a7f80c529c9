/*
 * Takes operations through the scoreboard of pipeline.h. This is the hot path
 * of the timing model, so it is all inline, and only a miss makes a call.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_EXECUTE_H
#define CPU_MODEL_EXECUTE_H

#include "cpu-model/timing.h"

#define ALWAYS_INLINE __attribute__((always_inline)) static inline

/* The part of the scoreboard that is kept in the host's registers. */
typedef struct Flight {
    uint64_t issue, clock, sums_free;
    const uint64_t *addresses;
    uint64_t start; /* of the latest operation */
} Flight;

ALWAYS_INLINE uint64_t execute_port(uint64_t *free, uint64_t issue,
                                    unsigned busy)
{
    uint64_t time = later(*free, issue);

    *free = time + busy;
    return time;
}

/* When @time has come, and the sources from @first on, two of them, too. */
ALWAYS_INLINE uint64_t execute_await(const Pipeline *p, const Uop *uop,
                                     int first, uint64_t time)
{
    return later(later(p->ready[uop->sources[first]], time),
                 p->ready[uop->sources[first + 1]]);
}

/* In timing.c, so that the hot path need not make room for an Access. */
uint64_t execute_access(Timing *t, const Uop *uop, uint64_t address,
                        uint64_t issue, uint64_t start);

/* The same. Retirement waits for the ordered @uop between these times. */
void execute_count_ordered(Timing *t, const Uop *uop, uint64_t from,
                           uint64_t until);

/* Retirement waits for an access from @from, if that is sooner, @until. */
ALWAYS_INLINE void execute_await_access(Pipeline *p, uint64_t from,
                                        uint64_t until)
{
    p->accessed += later(from, until) - from;
}

/* Each of these returns the time from which the operation's latency runs. */

ALWAYS_INLINE uint64_t execute_load(Timing *t, const Uop *uop, Flight *f,
                                    bool observed)
{
    Pipeline *p = &t->pipeline;
    const RecentStores *stores = &t->memory.stores;
    uint64_t address = *f->addresses++, physical, forwarded, arrival;
    uint64_t unknown = tlbs_unknown(&t->tlbs, false, address, &physical);
    const KnownLine *known =
        memory_known(&t->memory, physical, uop->last_byte, false, &unknown);
    size_t place = memory_store_place(address);
    bool follows_store, wider;
    uint64_t time = f->start = execute_await(
        p, uop, 0, execute_port(&p->loads_free, f->issue, uop->busy));

    arrival = known->arrival;
    if (__builtin_expect(unknown || (observed && arrival > time), 0)) {
        time = execute_access(t, uop, address, f->issue, time);
        arrival = t->memory.last.arrival;
    } else if (observed) {
        t->memory.last = (AccessCost){.translated = time};
    }
    follows_store = stores->addresses[place] == address;
    wider = stores->last_bytes[place] < uop->last_byte;
    forwarded = stores->times[place] + (-(uint32_t)wider & p->blocked);
    if (observed) {
        t->memory.last.pending = !follows_store && arrival > time;
        t->memory.last.blocked = follows_store && wider && forwarded > time;
    }
    arrival ^= -(uint64_t)follows_store & (arrival ^ forwarded);
    time = later(later(time, arrival), p->ready[uop->sources[2]]);
    execute_await_access(p, f->clock + uop->slots, time + uop->latency);
    return time;
}

/* A store that misses needs a fill buffer to retire, but not its line. */
ALWAYS_INLINE uint64_t execute_store(Timing *t, const Uop *uop, Flight *f,
                                     bool observed)
{
    Pipeline *p = &t->pipeline;
    RecentStores *stores = &t->memory.stores;
    uint64_t address = *f->addresses++, physical;
    uint64_t unknown = tlbs_unknown(&t->tlbs, false, address, &physical);
    size_t place = memory_store_place(address);
    uint64_t time = execute_await(
        p, uop, 0, execute_port(&p->stores_free, f->issue, uop->busy));

    memory_known(&t->memory, physical, uop->last_byte, true, &unknown);
    f->start = execute_await(p, uop, 2, time);
    stores->addresses[place] = address;
    stores->times[place] = f->start;
    stores->last_bytes[place] = uop->last_byte;
    if (__builtin_expect(unknown, 0)) {
        time = later(f->start, execute_access(t, uop, address, f->issue, time));
        execute_await_access(
            p, later(f->clock + uop->slots, f->start + uop->latency),
            time + uop->latency);
        return time;
    }
    if (observed) {
        t->memory.last = (AccessCost){.translated = time};
    }
    return f->start;
}

ALWAYS_INLINE uint64_t execute_prefetch(Timing *t, const Uop *uop, Flight *f)
{
    Pipeline *p = &t->pipeline;
    uint64_t time;

    f->start = execute_await(p, uop, 0,
                             execute_port(&p->loads_free, f->issue, uop->busy));
    time = execute_access(t, uop, *f->addresses++, f->issue, f->start);
    execute_await_access(p, f->clock + uop->slots, time + uop->latency);
    return time;
}

ALWAYS_INLINE uint64_t execute_general(Timing *t, const Uop *uop, Flight *f)
{
    Pipeline *p = &t->pipeline;
    const PortUses *uses = &p->uses[uop->operation];
    uint64_t time = execute_port(&f->sums_free, f->issue, uop->busy);

    time = uop->busy ? time : f->issue;
    for (unsigned i = 0; i < uses->count; i++) {
        time = later(time, execute_port(&p->groups_free[uses->groups[i]],
                                        f->issue, uses->busy[i]));
    }
    time = execute_await(p, uop, 2, execute_await(p, uop, 0, time));
    if (__builtin_expect(uses->order, 0)) {
        time = later(time, later(f->clock, t->memory.stored));
        p->loads_free = time + uop->latency;
        execute_count_ordered(t, uop, f->clock + uop->slots, p->loads_free);
        f->issue = uses->order == ORDER_ALL ? p->loads_free : f->issue;
    }
    return f->start = time;
}

/*
 * Run @count operations from @uop on, whose accesses are at @addresses.
 * Returns when the last is ready. The caller adds their slots to
 * Pipeline.retired. If there is an @observed, it gets the times of the last.
 */
ALWAYS_INLINE uint64_t execute(Timing *t, const Uop *uop, size_t count,
                               const uint64_t *addresses, UopTimes *observed)
{
    Pipeline *p = &t->pipeline;
    Flight f = {p->issue, p->clock, p->sums_free, addresses, 0};
    uint64_t *window = &p->window[p->oldest], ready;
    const Uop *end = uop + count;
    size_t size = p->size;

    p->oldest += count;
    do {
        f.issue = later(f.issue + uop->slots, *window);
        if (observed) {
            *observed = (UopTimes){.issue = f.issue, .oldest = f.clock};
        }
        if (uop->kind == UOP_SIMPLE) {
            ready = f.start = execute_await(
                p, uop, 0, execute_port(&f.sums_free, f.issue, uop->busy));
        } else if (uop->kind == UOP_LOAD) {
            ready = execute_load(t, uop, &f, observed);
        } else if (uop->kind == UOP_STORE) {
            ready = execute_store(t, uop, &f, observed);
        } else if (__builtin_expect(uop->kind == UOP_GENERAL, 1)) {
            ready = execute_general(t, uop, &f);
        } else {
            ready = execute_prefetch(t, uop, &f);
        }
        ready += uop->latency;
        p->ready[uop->results[0]] = ready;
        p->ready[uop->results[1]] = ready;
        f.clock = later(f.clock + uop->slots, ready);
        window++[size] = f.clock;
    } while (++uop < end);

    if (observed) {
        observed->start = f.start;
        observed->ready = ready;
    }
    p->issue = f.issue;
    p->clock = f.clock;
    p->sums_free = f.sums_free;
    if (__builtin_expect(p->oldest >= WINDOW_TRAVEL, 0)) {
        pipeline_rewind_window(p);
    }
    return ready;
}

/*
 * The latest instruction, from @pc up to @next, was a branch of this @kind to
 * @target, and was ready at @resolved. Returns whether it was mispredicted.
 */
ALWAYS_INLINE bool execute_branch(Timing *t, Signal kind, uint64_t pc,
                                  uint64_t next, uint64_t target,
                                  uint64_t resolved)
{
    bool missed = !predictor_foresees(&t->predictor, kind, pc, next, target);

    if (kind != SIGNAL_COND_NOT_TAKEN) {
        pipeline_take_branch(&t->pipeline);
        if ((next - 1) >> LINE_BITS == t->frontend.decoding) {
            t->frontend.decoding_on = target;
            if (missed) {
                predictor_knows(&t->predictor, pc);
            } else if (kind != SIGNAL_FAR_BRANCH) {
                frontend_decode_branch(t, pc);
            }
        }
        t->frontend.decoding = 0;
    }
    if (missed) {
        frontend_mispredict(t, kind, resolved);
    }
    if (__builtin_expect(llc_has_mail(&t->memory.member), 0) &&
        memory_read_mail(t)) {
        frontend_clear(t);
    }
    return missed;
}

#endif
