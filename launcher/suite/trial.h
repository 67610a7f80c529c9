/*
 * Running one test and judging it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_SUITE_TRIAL_H
#define LAUNCHER_SUITE_TRIAL_H

#include "launcher/session/guest.h"
#include "launcher/suite/plan.h"

/* A guest that is kept for the next test, for as long as it stays healthy. */
typedef struct Bench {
    const Machine *machine;
    Guest *guest;
} Bench;

/* Run the test @rounds times, and fill in the trial's result. */
void trial_run(Trial *trial, Bench *bench, unsigned rounds);

void bench_clear(Bench *bench);

#endif
