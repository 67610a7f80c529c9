/*
 * A program whose calls are known: `pt-workload ROUNDS`. In each round, outer()
 * calls first() and then second(), and makes one system call.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdlib.h>
#include <unistd.h>

static volatile long total;

__attribute__((noinline)) void first(void)
{
    total += 1;
}

__attribute__((noinline)) void second(void)
{
    total += 10;
}

__attribute__((noinline)) void outer(void)
{
    first();
    second();
    getppid();
    total += 100;
}

__attribute__((noinline)) void finish(void)
{
    total = 0;
}

int main(int argc, char **argv)
{
    for (long left = argc > 1 ? strtol(argv[1], NULL, 0) : 1; left > 0;
         left--) {
        outer();
    }
    finish();
    return EXIT_SUCCESS;
}
