/*
 * Replays of two bugs that upstream fixed in the driver of Processor Trace.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "guest-tests/x86/measure.h"
#include "guest-tests/x86/tracing.h"

/* Where a program that is not position-independent has its first byte. */
extern const char __executable_start[];

/* 5b590160d2cf: a buffer that filled between two updates was reported empty. */
TEST(full_buffer,
     "needs=pt-full-buffer-fix\nfails-with=aux_head is [0-9]{1,3} ")
{
    Trace trace = trace_open(0, 1);

    /* A context switch would be an update. */
    pin_to_cpu(0);
    run_realtime();
    measure(trace.fd, nops_64, 100000, false);
    CHECK_EQ(trace.ring->page->aux_head, getpagesize());
}

/*
 * 1d9093457b24: on a stop, the driver looked for the ToPA of a buffer that has
 * none. Such a buffer is one page that is mapped read-only.
 */
TEST(stop_filter_in_a_single_range, "append=oops=panic\nneeds=pt-stop-filter-"
                                    "fix\nfails-with=RIP.*pt_handle_status")
{
    struct perf_event_attr attr = event_attr(event_pmu_type("intel_pt"), 0);
    int fd = event_open(&attr, -1);
    struct perf_event_mmap_page *page = ring_map(fd, 1)->page;
    char filter[64];
    uint8_t *aux;

    page->aux_offset = page->data_offset + page->data_size;
    page->aux_size = getpagesize();
    aux = mmap(NULL, page->aux_size, PROT_READ, MAP_SHARED, fd,
               (off_t)page->aux_offset);
    CHECK(aux != MAP_FAILED, "mapping the trace: %s", strerror(errno));
    snprintf(filter, sizeof(filter), "stop %#tx/1@/proc/self/exe",
             nops_64 - __executable_start);
    MUST(ioctl(fd, PERF_EVENT_IOC_SET_FILTER, filter));
    measure(fd, nops_64, 1, false);
    CHECK_EQ(tally_packets(aux, page->aux_head).stops, 1);
}
