/*
 * A guest program that spends its time in code of its own making, in libc, in
 * the vDSO and in the kernel. Its argument is the name that it gives that code.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define ROUNDS 1000

/* Counts its argument down to 0. */
#ifdef __x86_64__
static const uint8_t code[] = {0xff, 0xcf, 0x75, 0xfc, 0xc3};
#else
static const uint32_t code[] = {0x71000400, 0x54ffffe1, 0xd65f03c0};
#endif

int main(int argc, char **argv)
{
    char *page = mmap(NULL, sizeof(code), PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct timespec now;
    char path[32];
    FILE *map;

    snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
    map = fopen(path, "a");
    if (argc != 2 || page == MAP_FAILED || !map) {
        return EXIT_FAILURE;
    }
    memcpy(page, code, sizeof(code));
    __builtin___clear_cache(page, page + sizeof(code));
    fprintf(map, "%lx %zx %s\n", (unsigned long)page, sizeof(code), argv[1]);
    for (int i = 0; i < ROUNDS; i++) {
        ((void (*)(int))page)(ROUNDS);
        strtod("2.718281828459045e-100", NULL);
        clock_gettime(CLOCK_MONOTONIC, &now);
        getppid();
    }
    return fclose(map);
}
