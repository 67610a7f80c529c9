/*
 * The events of recorder.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/arm/recorder.h"

#include <err.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define BUFFER_SIZE (32 << 20)
#define AUX_RECORDS_SIZE (1 << 20)
#define SMALL_WATERMARK (4 * 4096)

enum {
    ETE,
    SPE,
    BRBE,
    UNITS
};

static struct {
    int fd;
    struct perf_event_mmap_page *page;
    const char *buffer;
} units[UNITS];

static int recorded_cpu;

static uint32_t pmu_type(const char *path)
{
    FILE *file = fopen(path, "re");
    char line[16];

    if (!file || !fgets(line, sizeof(line), file)) {
        err(EXIT_FAILURE, "%s", path);
    }
    fclose(file);
    return strtoul(line, NULL, 10);
}

static void *map(int fd, size_t size, off_t offset)
{
    void *area =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);

    if (area == MAP_FAILED) {
        err(EXIT_FAILURE, "opening and mapping an event");
    }
    return area;
}

static void open_unit(int unit, struct perf_event_attr attr, bool with_kernel)
{
    size_t size =
        getpagesize() + (unit == BRBE ? BUFFER_SIZE : AUX_RECORDS_SIZE);
    int fd;

    attr.size = sizeof(attr);
    attr.disabled = true;
    attr.exclude_kernel = !with_kernel;
    attr.aux_watermark = with_kernel ? 0 : SMALL_WATERMARK;
    fd = (int)syscall(SYS_perf_event_open, &attr, -1, recorded_cpu, -1, 0);
    units[unit].fd = fd;
    units[unit].page = map(fd, size, 0);
    units[unit].buffer = (char *)units[unit].page + getpagesize();
    if (unit != BRBE) {
        units[unit].page->aux_offset = size;
        units[unit].page->aux_size = BUFFER_SIZE;
        units[unit].buffer = map(fd, BUFFER_SIZE, (off_t)size);
    }
}

static void set_unit(int unit, bool on)
{
    if (units[unit].page &&
        ioctl(units[unit].fd,
              on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0)) {
        err(EXIT_FAILURE, "switching an event");
    }
}

void recorder_open(int cpu, bool with_kernel)
{
    struct perf_event_attr ete = {
        .type = pmu_type("/sys/bus/event_source/devices/cs_etm/type"),
    };
    struct perf_event_attr spe = {
        .type = pmu_type("/sys/bus/event_source/devices/arm_spe_0/type"),
        .sample_period = RECORDER_SPE_INTERVAL,
    };
    struct perf_event_attr brbe = {
        .config = PERF_COUNT_HW_INSTRUCTIONS,
        .sample_period = RECORDER_STACK_PERIOD,
        .sample_type = PERF_SAMPLE_BRANCH_STACK,
        .branch_sample_type = PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_USER |
                              PERF_SAMPLE_BRANCH_KERNEL,
    };

    recorded_cpu = cpu;
    open_unit(ETE, ete, with_kernel);
    open_unit(SPE, spe, with_kernel);
    if (with_kernel) {
        open_unit(BRBE, brbe, true);
    }
    set_unit(ETE, true);
}

void recorder_set_sampling(bool on)
{
    set_unit(SPE, on);
    set_unit(BRBE, on);
}

void recorder_close(void)
{
    static const char *const suffixes[UNITS] = {"ete", "spe", "brbe"};

    set_unit(ETE, false);
    for (int unit = 0; unit < UNITS && units[unit].page; unit++) {
        size_t size = unit == BRBE ? units[unit].page->data_head
                                   : units[unit].page->aux_head;
        char name[32];
        FILE *file;

        sprintf(name, "cpu%d.%s", recorded_cpu, suffixes[unit]);
        file = fopen(name, "we");
        if (!file || fwrite(units[unit].buffer, 1, size, file) != size ||
            fclose(file)) {
            err(EXIT_FAILURE, "%s", name);
        }
    }
}
