/*
 * The library that perf.c puts first in LD_PRELOAD.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_SYSTEM_PERF_STREAMS_H
#define GUEST_TESTS_SYSTEM_PERF_STREAMS_H

#define PERF_STREAMS "/opt/perfboard/tests/perf-streams.so"

#endif
