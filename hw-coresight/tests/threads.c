/*
 * Four ETMs trace into one ETR, each on its own thread, while another thread
 * flushes, stops and restarts it. This is built with ThreadSanitizer.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/tests/rig.h"

#define BLOCKS 60000

static unsigned running;

static void *run_cpu(void *cpu)
{
    for (unsigned i = 0; i < BLOCKS / 1000; i++) {
        rig_run(cpu, 1000);
        g_thread_yield();
    }
    __atomic_fetch_sub(&running, 1, __ATOMIC_RELAXED);
    return NULL;
}

/* Trace, and call @disturb over and over until the CPUs are done. */
static void trace_in_parallel(Rig *rig, void (*disturb)(Rig *rig))
{
    pthread_t threads[RIG_CPUS];

    running = RIG_CPUS;
    rig_start_etr(&rig->etr, RAM_BASE, RAM_SIZE);
    for (unsigned i = 0; i < RIG_CPUS; i++) {
        rig_enable(&rig->cpus[i], true);
        g_assert_cmpint(
            pthread_create(&threads[i], NULL, run_cpu, &rig->cpus[i]), ==, 0);
    }
    while (__atomic_load_n(&running, __ATOMIC_RELAXED)) {
        disturb(rig);
    }
    for (unsigned i = 0; i < RIG_CPUS; i++) {
        g_assert_cmpint(pthread_join(threads[i], NULL), ==, 0);
        rig_enable(&rig->cpus[i], false);
    }
    rig_stop_sink(&rig->etr);
}

typedef struct Span {
    uint64_t start, end;
} Span;

/* The ranges must follow one another without a gap. */
static bool extend(void *opaque, const ocsd_generic_trace_elem *element,
                   G_GNUC_UNUSED size_t offset)
{
    Span *span = opaque;

    if (element->elem_type == OCSD_GEN_TRC_ELEM_INSTR_RANGE) {
        if (!span->end) {
            span->start = span->end = element->st_addr;
        }
        g_assert_cmphex(element->st_addr, ==, span->end);
        span->end = element->en_addr;
    }
    return true;
}

static Span decode(Rig *rig, unsigned cpu)
{
    Span span = {0};

    rig_decode(rig, cpu, (Decoder){.opaque = &span, .element = extend});
    return span;
}

static void flush(Rig *rig)
{
    cs_write(&rig->etr.component, TMC_FFCR, 0x173);
}

static void test_flush(Rig *rig, G_GNUC_UNUSED const void *unused)
{
    trace_in_parallel(rig, flush);
    for (unsigned i = 0; i < RIG_CPUS; i++) {
        Span span = decode(rig, i);

        g_assert_cmphex(span.start, ==, 0);
        g_assert_cmphex(span.end, ==, BLOCKS * BLOCK_BYTES);
    }
}

/* As a read of /dev/tmc_etr0 does. What was captured has no gap. */
static void restart(Rig *rig)
{
    rig_stop_sink(&rig->etr);
    for (unsigned i = 0; i < RIG_CPUS; i++) {
        decode(rig, i);
    }
    cs_write(&rig->etr.component, TMC_CTL, 0);
    cs_write(&rig->funnel.component, 0, 0xff);
    rig_start_sink(&rig->etr);
    g_thread_yield();
}

static void test_restart(Rig *rig, G_GNUC_UNUSED const void *unused)
{
    trace_in_parallel(rig, restart);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    RIG_TEST("/threads/flush", test_flush);
    RIG_TEST("/threads/restart", test_restart);
    return g_test_run();
}
