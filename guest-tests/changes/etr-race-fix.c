/*
 * Replay of the bug that upstream fixed in e6e43e82c79c: sysfs found the ETR
 * free, dropped the lock, and then enabled it although perf had taken it since.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fcntl.h>
#include <unistd.h>

#include "guest-tests/changes/preempt.h"
#include "guest-tests/changes/tracer.h"

#define DEVICES "/sys/bus/coresight/devices/"

TEST(perf_overtakes_sysfs, "boards=coresight\nneeds=etr-race-fix\n"
                           "fails-with=WARNING.*tmc_etr_enable_hw")
{
    Tracer tracer = tracer_open(tracer_attr("tmc_etr0"), ANY, 1);
    int source = (int)MUST(open(DEVICES "etm0/enable_source", O_WRONLY));
    int error;

    tracer_map(&tracer);
    preempt_after("tmc_etr_get_sysfs_buffer", event_enable, tracer.fd);
    write_text(DEVICES "tmc_etr0/enable_sink", "1");
    error = write(source, "1", 1) < 0 ? errno : 0;
    write_text(DEVICES "etm0/enable_source", "0");
    write_text(DEVICES "tmc_etr0/enable_sink", "0");

    check_preempted();
    CHECK(tracer_was_admitted(&tracer), "perf did not get the sink");
    CHECK_EQ(error, EBUSY);
}
