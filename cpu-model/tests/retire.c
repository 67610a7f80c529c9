/*
 * One random stream of instructions gives the same signals, modelled ones too,
 * however it is cut into blocks and however closely it is watched. Related
 * signals agree.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <inttypes.h>

#include "cpu-model/budget.h"
#include "cpu-model/coast.h"
#include "cpu-model/tests/rig.h"

#define RUNS 30000
#define ALL_LEVELS 7

/* Small, so that every level misses often. */
static const uint64_t sizes[TIMING_STORES] = {1024, 2048, 4096, 16384,
                                              8,    8,    16};

/* Straight-line code up to a branch. */
typedef struct Run {
    uint64_t pc, next_pc;
    unsigned level;
    Signal kind;
    int count;
    Recipe recipes[BLOCK_MAX_INSNS];
    uint64_t data[BLOCK_MAX_INSNS][2];
} Run;

typedef struct Way {
    int longest;   /* block */
    bool decoding; /* is observed */
    bool observed, careful, coasts;
} Way;

typedef uint64_t Totals[RETIRE_LEVELS][SIGNAL_COUNT];

static uint64_t random_data(GRand *random, bool calm)
{
    static const uint64_t kinds[] = {0, 0, RIG_HUGE, RIG_ALIAS, RIG_UNMAPPED};
    uint64_t address = g_rand_int_range(random, 0, calm ? 1100 : 100000);

    if (calm || g_rand_boolean(random)) {
        return address & -4;
    }
    /* Some of these are lines of code. */
    return (0x400000 + address * g_rand_int_range(random, 1, 400)) |
           kinds[g_rand_int_range(random, 0, G_N_ELEMENTS(kinds))];
}

/* A @calm run is short, and so close to others that most of it hits. */
static void make_run(Run *run, GRand *random, bool calm, uint64_t *expected)
{
    run->pc = run->next_pc;
    run->next_pc =
        0x400e00 + 37 * g_rand_int_range(random, 0, calm ? 28 : 3000);
    if (g_rand_int_range(random, 0, 20) == 0) {
        run->level = g_rand_int_range(random, 0, RETIRE_LEVELS);
    }
    run->kind = g_rand_int_range(random, 0, BRANCH_KINDS);
    run->count = g_rand_int_range(random, 1, (calm ? 4 : BLOCK_MAX_INSNS) + 1);
    expected[run->kind] += run->kind != SIGNAL_NOT_BRANCH;
    for (int i = 0; i < run->count; i++) {
        uint64_t bits = g_rand_int(random);

        run->recipes[i] = rig_recipe(bits << 32 | g_rand_int(random));
        if (i + 1 == run->count && run->kind != SIGNAL_NOT_BRANCH) {
            run->recipes[i].flags &= ~INSN_LEADS;
        }
        run->data[i][ACCESS_LOAD] = random_data(random, calm);
        run->data[i][ACCESS_STORE] = random_data(random, calm);
        expected[SIGNAL_INSTRUCTIONS]++;
        expected[SIGNAL_LOADS] += !!(run->recipes[i].flags & INSN_LOADS);
        expected[SIGNAL_STORES] += !!(run->recipes[i].flags & INSN_STORES);
    }
}

/* How many blocks coasted to their end by a look at the caches, or gave up. */
static unsigned close_calls, given_up;

/* Whatever has waited must retire before a deadline that is near. */
static void coast_block(Retire *r, Signal kind, uint64_t next_pc)
{
    Pipeline *p = &r->timing.pipeline;
    int count = r->block->insn_count, waited = 0;

    budget_begin(r);
    budget_need_model(r, ALL_LEVELS);
    p->deadline = p->clock + ticks(p->clock % 1499 * count);
    while (waited < count && coast_defer(r)) {
        waited++;
    }
    if (waited == count) {
        coast_finish(r, kind, next_pc);
        g_assert_cmpint(timing_ticks_left(&r->timing), >=,
                        r->coast.is_sure ? 0 : r->coast.slack);
        close_calls += !r->coast.is_sure;
        return;
    }
    g_assert_cmpint(r->next_insn, ==, waited);
    g_assert_cmpint(timing_ticks_left(&r->timing), >=, 0);
    given_up += waited > 0;
    while (++waited <= count) {
        retire_insn(r, waited == count ? kind : SIGNAL_NOT_BRANCH, next_pc);
    }
}

/* The @count instructions of @run from @first, at @pc. Returns their end. */
static uint64_t run_block(Retire *r, const Run *run, const Way *way,
                          uint64_t pc, int first, int count)
{
    const Block *block =
        rig_block(pc, run->level, &r->timing.core, &run->recipes[first], count);
    bool last = first + count == run->count;
    Signal kind = last ? run->kind : SIGNAL_NOT_BRANCH;
    uint64_t *address = r->addresses;

    for (int i = first; i < first + count; i++) {
        for (AccessKind side = ACCESS_LOAD; side <= ACCESS_STORE; side++) {
            if (insn_addresses(run->recipes[i].flags) & 1 << side) {
                *address++ = run->data[i][side];
            }
        }
    }
    if (!way->careful) {
        rig_run(r, block, pc, kind, run->next_pc);
        return pc + block->size;
    }
    r->pc = pc;
    r->block = block;
    if (way->coasts) {
        coast_block(r, kind, run->next_pc);
    } else {
        for (int i = 1; i <= count; i++) {
            retire_insn(r, i == count ? kind : SIGNAL_NOT_BRANCH, run->next_pc);
        }
    }
    retire_leave(r);
    return pc + block->size;
}

static void run_stream(const CoreTiming *row, const Way *way, Totals totals)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint64_t expected[SIGNAL_STORES + 1] = {0};
    g_autoptr(Retire) r = NULL;
    CoreTiming core = *row;
    Run run = {0};

    memcpy(core.size, sizes, sizeof(sizes));
    core.decoded_lines = MIN(core.decoded_lines, 24);
    r = rig_cpu(&core);
    for (int i = 0; i < RUNS; i++) {
        make_run(&run, random, i % 500 >= 100, expected);
        for (Gauge gauge = 0; way->observed && gauge < GAUGES; gauge++) {
            timing_want(&r->timing, SIGNALS_ONLY(GAUGE_SIGNAL(gauge, 0)));
        }
        if (way->observed || way->decoding) {
            timing_want(&r->timing, way->observed ? SIGNALS(LOAD_PORTS)
                                                  : SIGNALS(DECODED_SLOTS));
        }
        for (uint64_t done = 0, pc = run.pc; (int)done < run.count;
             done += way->longest) {
            pc = run_block(r, &run, way, pc, done,
                           MIN(way->longest, run.count - (int)done));
        }
        /* Neither reading nor forgetting may change anything. */
        if (i % way->longest == 0) {
            retire_total(r, SIGNALS(CYCLES), ALL_LEVELS);
            tlbs_forget_all(&r->timing.tlbs);
        }
    }
    timing_break(&r->timing);
    for (Signal signal = 0; signal < SIGNAL_COUNT; signal++) {
        for (int level = 0; level < RETIRE_LEVELS; level++) {
            totals[level][signal] =
                retire_total(r, SIGNALS_ONLY(signal), 1 << level);
        }
        if (signal <= SIGNAL_STORES) {
            g_assert_cmpuint(retire_total(r, SIGNALS_ONLY(signal), ALL_LEVELS),
                             ==, expected[signal]);
        }
    }
}

static bool is_counted(Signal signal, const Way *way)
{
    SignalBank bank = signal / BANK_SIZE;

    return way->observed || (way->decoding && bank == BANK_DECODING) ||
           bank == BANK_COUNTED || bank == BANK_REQUESTS ||
           bank == BANK_PREDICTION || bank == BANK_TIME;
}

static void test_blocks_do_not_matter(const void *core)
{
    static const Way ways[] = {
        {.longest = BLOCK_MAX_INSNS},
        {.longest = 3},
        {.longest = 1},
        {.longest = 7, .careful = true},
        {.longest = 1, .careful = true, .coasts = true},
        {.longest = 6, .careful = true, .coasts = true},
        {.longest = 4, .decoding = true},
        {.longest = 5, .observed = true},
        {.longest = BLOCK_MAX_INSNS, .observed = true, .careful = true},
    };
    static Totals right, totals;

    run_stream(core, &(Way){.longest = 1, .observed = true, .careful = true},
               right);
    close_calls = given_up = 0;
    for (const Way *way = ways; way < ways + G_N_ELEMENTS(ways); way++) {
        run_stream(core, way, totals);
        for (int i = 0; i < RETIRE_LEVELS * SIGNAL_COUNT; i++) {
            int level = i / SIGNAL_COUNT, signal = i % SIGNAL_COUNT;

            if (is_counted(signal, way) &&
                totals[level][signal] != right[level][signal]) {
                g_test_fail_printf("signal %d is %" PRIu64 " and not %" PRIu64
                                   " in blocks of %d",
                                   signal, totals[level][signal],
                                   right[level][signal], way->longest);
            }
        }
    }
    if (!((const CoreTiming *)core)->in_order) {
        g_assert_cmpuint(close_calls, >, RUNS / 10);
        g_assert_cmpuint(given_up, >, RUNS / 10);
    }
}

static uint64_t sum(Totals totals, Signals signals)
{
    uint64_t total = 0;

    for (; signals_count(signals); signals &= signals - 1) {
        for (int level = 0; level < RETIRE_LEVELS; level++) {
            total += totals[level][signals_first(signals)];
        }
    }
    return total;
}

#define SUM(signals) sum(totals, signals)
#define STALLS(first, last) SUM(GAUGE_SET(STALL, STALL_##first, STALL_##last))
#define BUSY(gauge) SUM(GAUGE_SET(gauge, 1, GAUGE_TOP))
#define WHOLE(gauge) SUM(GAUGE_SET(gauge, GAUGE_SUM, GAUGE_SUM))

/* The last cycle is not over, and each level rounds its own cycles down. */
#define ASSERT_CLOSE(a, b) g_assert_cmpfloat_with_epsilon(a, b, 8)

static void test_signals_agree(const void *core)
{
    static Totals totals;

    run_stream(core, &(Way){.longest = BLOCK_MAX_INSNS, .observed = true},
               totals);
    g_assert_cmpuint(SUM(SIGNAL_RANGE(RETIRED_L1, RETIRED_PENDING)), ==,
                     SUM(SIGNALS(LOADS)));
    ASSERT_CLOSE((double)SUM(SIGNAL_RANGE(RETIRING_SLOTS, BACKEND_SLOTS)) /
                     ((const CoreTiming *)core)->width,
                 SUM(SIGNALS(CYCLES)));
    for (Gauge gauge = 0; gauge < GAUGES; gauge++) {
        if (gauge != GAUGE_STALL) {
            ASSERT_CLOSE(SUM(SIGNALS_BETWEEN(GAUGE_SIGNAL(gauge, 0),
                                             GAUGE_SIGNAL(gauge, GAUGE_TOP))),
                         SUM(SIGNALS(CYCLES)));
        }
    }
    ASSERT_CLOSE(WHOLE(RETIRED), SUM(SIGNALS(RETIRING_SLOTS)));
    ASSERT_CLOSE(WHOLE(ISSUED), SUM(SIGNALS(RETIRING_SLOTS)));
    ASSERT_CLOSE(WHOLE(RETIRED_INSNS), SUM(SIGNALS(INSTRUCTIONS)));
    ASSERT_CLOSE(WHOLE(EXECUTED),
                 SUM(SIGNAL_RANGE(FIRST_PORT, STORE_DATA_PORTS)));
    ASSERT_CLOSE(WHOLE(FROM_DECODERS), SUM(SIGNALS(DECODED_SLOTS)));
    ASSERT_CLOSE(WHOLE(FROM_MICROCODE), SUM(SIGNALS(MICROCODE_SLOTS)));
    g_assert_cmpuint(WHOLE(FROM_CACHE) + WHOLE(FROM_DECODERS) +
                         WHOLE(FROM_MICROCODE),
                     ==, WHOLE(ISSUED));

    g_assert_cmpuint(STALLS(EMPTY, STORE), ==, SUM(GAUGE_SET(EXECUTED, 0, 0)));
    g_assert_cmpuint(STALLS(LLC_MISS, LLC_MISS), >, 0);
    g_assert_cmpuint(STALLS(LLC_MISS, LLC_MISS), <=, BUSY(LLC_MISSES));
    g_assert_cmpuint(STALLS(L2_MISS, LLC_MISS), <=, BUSY(L2_MISSES));
    g_assert_cmpuint(STALLS(L1_MISS, LLC_MISS), <=, BUSY(L1_MISSES));
    g_assert_cmpuint(STALLS(LOAD, LLC_MISS), <=, BUSY(LOADS));
    g_assert_cmpuint(BUSY(LLC_MISSES), <=, BUSY(L2_MISSES));
    g_assert_cmpuint(BUSY(L2_MISSES), <=, BUSY(L1_MISSES));
    g_assert_cmpuint(BUSY(L1_MISSES), <=, BUSY(LOADS));
    g_assert_cmpuint(BUSY(FP_DIVIDER), <=, BUSY(DIVIDER));
    g_assert_cmpuint(SUM(SIGNALS_FETCH_STALLS) *
                         ((const CoreTiming *)core)->width,
                     <=, SUM(SIGNALS(FRONTEND_SLOTS)));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        const CoreTiming *row;
    } cores[] = {
        {"icelake", &icelake_timing},
        {"golden-cove", &golden_cove_timing},
        {"gracemont", &gracemont_timing},
        {"neoverse-n1", &neoverse_n1_timing},
        {"neoverse-n2", &neoverse_n2_timing},
    };
    CoreTiming in_order = icelake_timing;

    in_order.in_order = true;
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/retire/blocks-do-not-matter/in-order", &in_order,
                         test_blocks_do_not_matter);
    for (size_t i = 0; i < G_N_ELEMENTS(cores); i++) {
        g_autofree char *blocks =
            g_strconcat("/retire/blocks-do-not-matter/", cores[i].name, NULL);
        g_autofree char *signals =
            g_strconcat("/retire/signals-agree/", cores[i].name, NULL);

        g_test_add_data_func(blocks, cores[i].row, test_blocks_do_not_matter);
        g_test_add_data_func(signals, cores[i].row, test_signals_agree);
    }
    return g_test_run();
}
