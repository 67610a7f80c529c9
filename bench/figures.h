/*
 * The benchmark's results: named series of samples, in the order of their
 * first sample, shown by their median and quartiles.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef BENCH_FIGURES_H
#define BENCH_FIGURES_H

/* The strings must last. In text, a @row is a line and a @table a heading. */
void figures_add(const char *board, const char *table, const char *row,
                 const char *column, double sample);

typedef enum Worst {
    WORST_IS_LOWEST = -1,
    WORST_IS_HIGHEST = 1,
} Worst;

/*
 * Give each row of the table, if there is one, two more columns: the geometric
 * mean of each round's samples, and a copy of the column whose median is worst.
 */
void figures_sum_up(const char *board, const char *table, Worst worst);

void figures_print_text(void);
void figures_print_json(void);

#endif
