/*
 * What perf needs beside a recording. This is within perf-streams.so.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_SYSTEM_PERF_RECORDING_H
#define GUEST_SYSTEM_PERF_RECORDING_H

#include <stdio.h>

#pragma GCC visibility push(hidden)

/* These two open a file in perf's place. NULL if there is none. */

/* The JIT map @path as it was kept with @recording. */
FILE *jit_maps_open(const char *recording, const char *path);

/* A /proc/self/maps with only the vDSO of @recording's kernel, from @folder. */
FILE *vdso_open_maps(const char *recording, const char *folder);

/* Keep the maps of this boot with @recording, in place of any older ones. */
void jit_maps_keep(const char *recording);

#pragma GCC visibility pop

#endif
