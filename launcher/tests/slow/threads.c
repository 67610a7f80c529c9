/*
 * For rr: threads whose order, and so whose output, is left to chance.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <pthread.h>
#include <stdio.h>
#include <sys/random.h>

static volatile unsigned long mixed;

static void *mix(void *own)
{
    for (int i = 0; i < 2000000; i++) {
        mixed = mixed * 31 + (unsigned long)own;
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[3];
    unsigned long seed;

    if (getrandom(&seed, sizeof(seed), 0) < 0) {
        return 1;
    }
    mixed = seed;
    for (int i = 0; i < 3; i++) {
        pthread_create(&threads[i], NULL, mix, &threads[i]);
    }
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
    }
    printf("mixed %lx\n", mixed);
    return 0;
}
