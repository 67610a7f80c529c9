/*
 * CPUs, scheduling, memory, and the files of /proc and /sys, for selftests.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/lib/system.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "guest-tests/lib/harness.h"

void pin_to_cpu(int cpu)
{
    cpu_set_t set;

    CPU_ZERO(&set);
    CPU_SET(cpu, &set);
    MUST(sched_setaffinity(0, sizeof(set), &set));
}

void keep_to_p_cores(void)
{
    FILE *file = fopen("/sys/devices/cpu_core/cpus", "r");
    char text[32] = "";
    cpu_set_t set;

    if (!file) {
        return;
    }
    CHECK(fgets(text, sizeof(text), file), "there is no P-core");
    fclose(file);
    CPU_ZERO(&set);
    /* They come first: "0" or "0-N". */
    for (long cpu = labs(strtol(text + 1, NULL, 10)); cpu >= 0; cpu--) {
        CPU_SET(cpu, &set);
    }
    MUST(sched_setaffinity(0, sizeof(set), &set));
}

void run_realtime(void)
{
    struct sched_param param = {.sched_priority = 1};

    MUST(sched_setscheduler(0, SCHED_FIFO, &param));
}

long read_number(const char *path_format, ...)
{
    char path[PATH_MAX], text[32] = "";
    va_list args;
    int fd;

    va_start(args, path_format);
    vsnprintf(path, sizeof(path), path_format, args);
    va_end(args);
    fd = open(path, O_RDONLY);
    CHECK(fd >= 0 && read(fd, text, sizeof(text) - 1) > 0, "reading %s: %s",
          path, strerror(errno));
    close(fd);
    return strtol(text, NULL, 0);
}

void write_text(const char *path, const char *text)
{
    int fd = open(path, O_WRONLY);

    CHECK(fd >= 0 && write(fd, text, strlen(text)) >= 0, "writing %s: %s", path,
          strerror(errno));
    close(fd);
}

char *map_code(size_t size)
{
    char *code = mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    CHECK(code != MAP_FAILED, "mmap: %s", strerror(errno));
    return code;
}

void replug_cpu(int cpu)
{
    char path[64];

    snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/online", cpu);
    write_text(path, "0");
    write_text(path, "1");
}
