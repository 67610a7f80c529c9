/*
 * icelake-workload NAME [MILLIONS]: spend about so many million modelled cycles
 * (100 by default), mostly in the TopDown share of that name.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "guest-tests/x86/patterns.h"

int main(int argc, char **argv)
{
    long millions = argc > 2 ? strtol(argv[2], NULL, 10) : 100;

    for (int i = 0; i < SHARES && argc > 1 && millions > 0; i++) {
        const Pattern *pattern = &topdown_patterns[i];

        if (strcmp(argv[1], pattern->name) == 0) {
            pattern->run(millions * pattern->passes);
            return EXIT_SUCCESS;
        }
    }
    errx(EXIT_FAILURE, "usage: icelake-workload "
                       "retiring|bad-speculation|frontend|backend [MILLIONS]");
}
