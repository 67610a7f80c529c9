/*
 * `perfboard test`: guests side by side, each taking the plan's next test.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdio.h>

#include "launcher/cli/commands.h"
#include "launcher/cli/message.h"
#include "launcher/suite/report.h"
#include "launcher/suite/trial.h"

#define MAX_JOBS 64
#define MAX_DEFAULT_JOBS 8
#define MAX_ROUNDS 10000

typedef struct Queue {
    GPtrArray *plan;
    unsigned rounds;
    GAsyncQueue *benches; /* those that are free, the last used first */
    GAsyncQueue *done;    /* of Trial, in any order */
} Queue;

static void run_trial(void *trial, void *opaque)
{
    Queue *queue = opaque;
    Bench *bench = g_async_queue_pop(queue->benches);

    trial_run(trial, bench, queue->rounds);
    g_async_queue_push_front(queue->benches, bench);
    g_async_queue_push(queue->done, trial);
}

/* Report in the plan's order, each test as soon as those before it are. */
static void report_in_order(Queue *queue, const Options *options)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < queue->plan->len; i++) {
        Trial *trial = queue->plan->pdata[i];

        while (!g_hash_table_contains(done, trial)) {
            g_hash_table_add(done, g_async_queue_pop(queue->done));
        }
        if (trial->our_fault) {
            if (options->junit) {
                report_junit(options->junit, queue->plan, i + 1);
            }
            fatal("%s", trial->reason);
        }
        report_trial(trial, i + 1, options->verbose);
    }
}

static void run_plan(Queue *queue, unsigned jobs, const Options *options)
{
    g_autoptr(GError) error = NULL;
    /* A QEMU dies with the thread that started it, so the threads must stay. */
    GThreadPool *pool =
        g_thread_pool_new(run_trial, queue, (int)jobs, true, &error);
    g_autofree Bench *benches = g_new0(Bench, jobs);

    if (error) {
        fatal("%s; lower --jobs", error->message);
    }
    queue->benches = g_async_queue_new();
    queue->done = g_async_queue_new();
    for (unsigned i = 0; i < jobs; i++) {
        g_async_queue_push(queue->benches, &benches[i]);
    }
    for (guint i = 0; i < queue->plan->len; i++) {
        g_thread_pool_push(pool, queue->plan->pdata[i], NULL);
    }
    report_in_order(queue, options);
    for (unsigned i = 0; i < jobs; i++) {
        bench_clear(&benches[i]);
    }
    g_thread_pool_free(pool, false, true);
}

static unsigned count_jobs(const Options *options)
{
    if (options->jobs) {
        return parse_number("--jobs", options->jobs, 1, MAX_JOBS);
    }
    /* Two guests would mix their lines in the one file. */
    return options->console ? 1 : MIN(g_get_num_processors(), MAX_DEFAULT_JOBS);
}

/* A test that ran and failed settles it, even if another board did not boot. */
static int bisect_status(const GPtrArray *plan, bool passed)
{
    int status = passed ? 0 : BISECT_SKIP;

    for (guint i = 0; i < plan->len && status != BISECT_ABORT; i++) {
        int own = ((Trial *)plan->pdata[i])->bisect_status;

        if (own == BISECT_BAD || own == BISECT_ABORT) {
            status = own;
        }
    }
    return status;
}

static bool has_passed(const unsigned counts[VERDICT_COUNT], guint planned,
                       const Options *options)
{
    if (planned && counts[VERDICT_SKIPPED] == planned) {
        say("every test skipped");
        return false;
    }
    if (counts[VERDICT_SKIPPED] && !options->allow_skips) {
        say("a skip fails the run; --allow-skips accepts it");
        return false;
    }
    return !counts[VERDICT_FAILED];
}

static bool is_stream(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS) &&
           !g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR);
}

int command_test(const Options *options)
{
    unsigned jobs = count_jobs(options), counts[VERDICT_COUNT] = {0};
    Queue queue = {
        .rounds = options->repeat
                      ? parse_number("--repeat", options->repeat, 1, MAX_ROUNDS)
                      : 1,
        .plan = plan_make(options),
    };
    bool passed;

    options_timeout(options);
    if (options->list) {
        for (guint i = 0; i < queue.plan->len; i++) {
            puts(((Trial *)queue.plan->pdata[i])->name);
        }
        return 0;
    }
    /* However the run ends, the file holds a whole report, and no old one. */
    if (options->junit && !is_stream(options->junit)) {
        report_junit(options->junit, queue.plan, 0);
    }
    plan_equip(queue.plan, options);

    report_start(queue.plan);
    run_plan(&queue, jobs, options);
    plan_count(queue.plan, queue.plan->len, counts);
    if (options->controls) {
        report_matrix(queue.plan, queue.rounds);
    }
    report_totals(counts);
    if (options->junit) {
        report_junit(options->junit, queue.plan, queue.plan->len);
    }
    passed = has_passed(counts, queue.plan->len, options);
    return options->bisect ? bisect_status(queue.plan, passed) : !passed;
}
