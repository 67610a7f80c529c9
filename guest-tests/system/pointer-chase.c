/*
 * pointer-chase STEPS: follow one cycle through the lines of 16 MiB, which is
 * twice the boards' last-level cache, in an order that no prefetcher foresees.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <err.h>
#include <stdlib.h>

#define LINES (1u << 18)

static struct __attribute__((aligned(64))) Line {
    const struct Line *volatile next;
} lines[LINES];

int main(int argc, char **argv)
{
    long steps = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    const struct Line *line = lines;

    if (steps <= 0) {
        errx(EXIT_FAILURE, "usage: pointer-chase STEPS");
    }
    /* With an odd increment and this multiplier, the period is full. */
    for (unsigned i = 0; i < LINES; i++) {
        lines[i].next = &lines[(i * 1664525u + 12345u) % LINES];
    }
    while (steps--) {
        line = line->next;
    }
    return EXIT_SUCCESS;
}
