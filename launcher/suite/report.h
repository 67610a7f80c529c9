/*
 * The results of `perfboard test`: KTAP on standard output, and JUnit.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_SUITE_REPORT_H
#define LAUNCHER_SUITE_REPORT_H

#include "launcher/suite/plan.h"

void report_start(const GPtrArray *plan);
void report_trial(const Trial *trial, unsigned number, bool verbose);

/* What each control did beside the patched kernel, in @rounds runs of each. */
void report_matrix(const GPtrArray *plan, unsigned rounds);

void report_totals(const unsigned counts[VERDICT_COUNT]);

/* The trials after the first @finished are errors. */
void report_junit(const char *path, const GPtrArray *plan, guint finished);

#endif
