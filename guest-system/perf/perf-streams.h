/*
 * The library that perf.c puts first in LD_PRELOAD.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_SYSTEM_PERF_PERF_STREAMS_H
#define GUEST_SYSTEM_PERF_PERF_STREAMS_H

#define PERF_STREAMS "/opt/perfboard/tests/perf-streams.so"

/* On the host, this names a folder with a vDSO for each ARCH-RELEASE. */
#define VDSOS_VARIABLE "PERFBOARD_VDSOS"

#endif
