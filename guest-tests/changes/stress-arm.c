/*
 * cs_etm events for the stress test.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <unistd.h>

#include "guest-tests/changes/stress.h"
#include "guest-tests/changes/tracer.h"

static struct perf_event_attr make_etr_tracer(void)
{
    return tracer_attr("tmc_etr0");
}

static struct perf_event_attr make_etf_tracer(void)
{
    return tracer_attr("tmc_etf0");
}

const Kind board_kinds[] = {
    {"cs_etm to ETR", make_etr_tracer},
    {"cs_etm to ETF", make_etf_tracer},
    {},
};

void check_board_recovered(void)
{
    for (const Kind *kind = board_kinds; kind->name; kind++) {
        Tracer tracer = tracer_open(kind->make(), gettid(), ANY);

        tracer_map(&tracer);
        event_enable(tracer.fd);
        event_disable(tracer.fd);
        CHECK(tracer_sources(&tracer) == 1, "%s gives no trace", kind->name);
        ring_unmap(tracer.ring);
        close(tracer.fd);
    }
}
