/*
 * Events share a CoreSight sink if, and only if, they are of one session. In
 * each test the main thread runs on CPU 0 and a spinner on CPU 1, and two
 * events, one for each, ask for the same sink.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "guest-tests/changes/tracer.h"

#define ETR "tmc_etr0"
#define ETF "tmc_etf0"

#define BOARD "boards=coresight;armv9-etr\n"
#define NEEDS_SESSION(symptom) BOARD "needs=sink-session\nfails-with=" symptom
#define STRANGER_ADMITTED "admitted another session"
#define MEMBER_REFUSED "refused its own session"

static sem_t thread_ready;
static pid_t spinner;
static atomic_ulong spins;

/* Take time but hardly a branch, so that no buffer wraps on a slow host. */
static void dawdle(void)
{
    __asm__ volatile(".rept 400\n udiv x9, x9, x9\n .endr" : : : "x9");
}

static void *spin(void *unused)
{
    (void)unused;
    pin_to_cpu(1);
    run_realtime();
    spinner = gettid();
    sem_post(&thread_ready);
    for (;; spins++) {
        dawdle();
    }
    return NULL;
}

/* Start a thread, and wait until it posts thread_ready. */
static pthread_t start_thread(void *(*function)(void *), void *argument)
{
    pthread_t thread;

    sem_init(&thread_ready, 0, 0);
    CHECK_EQ(pthread_create(&thread, NULL, function, argument), 0);
    MUST(sem_wait(&thread_ready));
    return thread;
}

/* Have both events enabled while both threads run. */
static void overlap(const Tracer *first, const Tracer *second)
{
    unsigned long start;

    if (!spinner) {
        start_thread(spin, NULL);
    }
    pin_to_cpu(0);
    run_realtime();
    event_enable(first->fd);
    event_enable(second->fd);
    for (start = spins; spins < start + 2;) {
        dawdle();
    }
}

/* The last event to leave a sink collects all that is in it. */
static void trace_both(const Tracer *first, const Tracer *second)
{
    overlap(first, second);
    event_disable(first->fd);
    event_disable(second->fd);
    CHECK(tracer_was_admitted(first), "an idle sink refused an event");
}

static void check_exclusive(const Tracer *first, const Tracer *second)
{
    trace_both(first, second);
    CHECK(!tracer_was_admitted(second), "the sink " STRANGER_ADMITTED);
    CHECK_EQ(tracer_sources(first), 1);
}

static void check_shared(const Tracer *first, const Tracer *second)
{
    trace_both(first, second);
    CHECK(tracer_was_admitted(second), "the sink " MEMBER_REFUSED);
    CHECK_EQ(tracer_sources(second), 2);
}

static Tracer mapped(struct perf_event_attr attr, pid_t thread, int cpu)
{
    Tracer tracer = tracer_open(attr, thread, cpu);

    tracer_map(&tracer);
    return tracer;
}

static void trace_each_thread(const char *sink, Tracer tracers[2])
{
    tracers[0] = mapped(tracer_attr(sink), gettid(), ANY);
    start_thread(spin, NULL);
    tracers[1] = mapped(tracer_attr(sink), spinner, ANY);
}

TEST(other_target, NEEDS_SESSION("WARNING.*tmc_update_etr_buffer"))
{
    Tracer tracers[2];
    uint64_t count;

    trace_each_thread(ETR, tracers);
    check_exclusive(&tracers[0], &tracers[1]);
    CHECK_EQ(read(tracers[1].fd, &count, sizeof(count)), 0);
}

TEST(other_target_on_etf, NEEDS_SESSION(STRANGER_ADMITTED))
{
    Tracer tracers[2];

    trace_each_thread(ETF, tracers);
    check_exclusive(&tracers[0], &tracers[1]);
}

/* In this order upstream does not warn, and hands over the other's trace. */
TEST(no_foreign_trace, NEEDS_SESSION("tracer_sources.* is 2 "))
{
    Tracer tracers[2];

    trace_each_thread(ETR, tracers);
    overlap(&tracers[0], &tracers[1]);
    event_disable(tracers[1].fd);
    event_disable(tracers[0].fd);
    CHECK_EQ(tracer_sources(&tracers[0]), 1);
}

/* An event on the main thread, which a later spinner may inherit. */
static Tracer inheriting(int cpu, bool inherit, bool inherit_thread)
{
    struct perf_event_attr attr = tracer_attr(ETR);

    attr.inherit = inherit;
    attr.inherit_thread = inherit_thread;
    return mapped(attr, gettid(), cpu);
}

TEST(other_inherit, NEEDS_SESSION(STRANGER_ADMITTED))
{
    Tracer first = inheriting(0, false, false);
    Tracer second = inheriting(1, true, false);

    check_exclusive(&first, &second);
}

TEST(other_inherit_thread, NEEDS_SESSION(STRANGER_ADMITTED))
{
    Tracer first = inheriting(0, true, false);
    Tracer second = inheriting(1, true, true);

    check_exclusive(&first, &second);
}

/* The events of `perf record COMMAND`. */
TEST(same_target_shares, BOARD)
{
    Tracer first = inheriting(0, true, false);
    Tracer second = inheriting(1, true, false);

    check_shared(&first, &second);
}

/* The events of `perf record -a`. */
TEST(cpu_wide_shares, BOARD)
{
    Tracer first = mapped(tracer_attr(ETR), ANY, 0);
    Tracer second = mapped(tracer_attr(ETR), ANY, 1);

    check_shared(&first, &second);
}

/* An event for CPU 1, which another process maps and keeps until killed. */
static Tracer mapped_by_child(pid_t *child)
{
    Tracer tracer = tracer_open(tracer_attr(ETR), ANY, 1);
    int status;

    *child = (pid_t)MUST(fork());
    if (*child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        tracer_map(&tracer);
        raise(SIGSTOP);
        _exit(0);
    }
    MUST(waitpid(*child, &status, WUNTRACED));
    CHECK(WIFSTOPPED(status), "the child could not map the event");
    tracer.ring = ring_map(tracer.fd, 1);
    return tracer;
}

static void end_child(pid_t child)
{
    MUST(kill(child, SIGKILL));
    MUST(waitpid(child, NULL, 0));
}

TEST(other_owner, NEEDS_SESSION(STRANGER_ADMITTED))
{
    pid_t child;
    Tracer second = mapped_by_child(&child);
    Tracer first = mapped(tracer_attr(ETR), ANY, 0);

    check_exclusive(&first, &second);
    end_child(child);
}

TEST(owner_exits, BOARD)
{
    pid_t child;
    Tracer abandoned = mapped_by_child(&child);
    Tracer next = mapped(tracer_attr(ETR), ANY, 0);

    event_enable(abandoned.fd);
    CHECK(tracer_was_admitted(&abandoned), "an idle sink refused an event");
    end_child(child);
    event_enable(next.fd);
    CHECK(tracer_was_admitted(&next), "a dead session kept the sink");
}

/* What another thread of this process does about the event for CPU 1. */
typedef struct Errand {
    const char *sink;
    bool opens, maps, exits;
    Tracer tracer;
} Errand;

static void *run_errand(void *argument)
{
    Errand *errand = argument;
    bool exits = errand->exits;

    if (errand->opens) {
        errand->tracer = tracer_open(tracer_attr(errand->sink), ANY, 1);
    }
    if (errand->maps) {
        tracer_map(&errand->tracer);
    }
    sem_post(&thread_ready);
    if (!exits) {
        pause();
    }
    return NULL;
}

/* The main thread does what the errand leaves undone. */
static void check_shared_after(Errand errand)
{
    Tracer first = mapped(tracer_attr(errand.sink), ANY, 0);
    pthread_t thread;

    if (!errand.opens) {
        errand.tracer = tracer_open(tracer_attr(errand.sink), ANY, 1);
    }
    thread = start_thread(run_errand, &errand);
    if (errand.exits) {
        CHECK_EQ(pthread_join(thread, NULL), 0);
    }
    if (!errand.maps) {
        tracer_map(&errand.tracer);
    }
    check_shared(&first, &errand.tracer);
}

/* To admit both is not enough: they must also be given the same buffer. */
TEST(two_opener_threads, BOARD "needs=sink-session;session-buffers\n"
                               "fails-with=WARNING.*tmc_update_etr_buffer"
                               "|" MEMBER_REFUSED)
{
    check_shared_after((Errand){.sink = ETR, .opens = true, .maps = true});
}

TEST(two_opener_threads_on_etf, NEEDS_SESSION(MEMBER_REFUSED))
{
    check_shared_after((Errand){.sink = ETF, .opens = true, .maps = true});
}

TEST(passed_to_main_thread, NEEDS_SESSION(MEMBER_REFUSED))
{
    check_shared_after((Errand){.sink = ETR, .opens = true});
}

TEST(passed_to_other_thread, BOARD)
{
    check_shared_after((Errand){.sink = ETR, .maps = true});
}

/* The oops leaves locks held, so have it end the boot rather than hang it. */
TEST(opener_exits, "append=oops=panic\n" NEEDS_SESSION("NULL pointer deref"))
{
    check_shared_after((Errand){.sink = ETR, .opens = true, .exits = true});
}

/* The way to the ETR leads through the ETF, which would keep its trace. */
TEST(etf_on_the_way, BOARD "needs=etf-role\nfails-with=" STRANGER_ADMITTED)
{
    Tracer first = mapped(tracer_attr(ETF), ANY, 0);
    Tracer second = mapped(tracer_attr(ETR), ANY, 1);

    check_exclusive(&first, &second);
}
