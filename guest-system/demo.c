/*
 * The program that scripts/demo measures: it counts the primes below a limit.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool divides(unsigned long divisor, unsigned long number)
{
    return number % divisor == 0;
}

static bool is_prime(unsigned long number)
{
    for (unsigned long divisor = 2; divisor * divisor <= number; divisor++) {
        if (divides(divisor, number)) {
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv)
{
    unsigned long limit = argc > 1 ? strtoul(argv[1], NULL, 10) : 0, count = 0;

    for (unsigned long number = 2; number < limit; number++) {
        count += is_prime(number);
    }
    printf("%lu primes lie below %lu\n", count, limit);
    return 0;
}
