/*
 * perf_event_open() and its ring buffer, for selftests.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/lib/event.h"

#include <linux/hw_breakpoint.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "guest-tests/lib/harness.h"

struct perf_event_attr event_attr(uint32_t type, uint64_t config)
{
    return (struct perf_event_attr){
        .size = sizeof(struct perf_event_attr),
        .type = type,
        .config = config,
        .disabled = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
}

struct perf_event_attr watchpoint_attr(const uint64_t *word)
{
    struct perf_event_attr attr = event_attr(PERF_TYPE_BREAKPOINT, 0);

    attr.bp_type = HW_BREAKPOINT_W;
    attr.bp_addr = (uintptr_t)word;
    attr.bp_len = sizeof(*word);
    return attr;
}

struct perf_event_attr breakpoint_attr(const void *code)
{
    struct perf_event_attr attr = event_attr(PERF_TYPE_BREAKPOINT, 0);

    attr.bp_type = HW_BREAKPOINT_X;
    attr.bp_addr = (uintptr_t)code;
    attr.bp_len = sizeof(long);
    return attr;
}

uint32_t event_pmu_type(const char *pmu)
{
    return read_number("/sys/bus/event_source/devices/%s/type", pmu);
}

int event_try_open(struct perf_event_attr *attr, pid_t pid, int cpu, int group)
{
    return (int)syscall(SYS_perf_event_open, attr, pid, cpu, group, 0);
}

int event_open(struct perf_event_attr *attr, int group)
{
    int fd = event_try_open(attr, 0, -1, group);

    CHECK(fd >= 0, "opening event %#llx of type %u: %s", attr->config,
          attr->type, strerror(errno));
    return fd;
}

void event_enable(int fd)
{
    MUST(ioctl(fd, PERF_EVENT_IOC_ENABLE, 0));
}

void event_disable(int fd)
{
    MUST(ioctl(fd, PERF_EVENT_IOC_DISABLE, 0));
}

uint64_t event_read(int fd)
{
    uint64_t count;

    CHECK_EQ(MUST(read(fd, &count, sizeof(count))), sizeof(count));
    return count;
}

static void *map(int fd, size_t size, uint64_t offset)
{
    void *area =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)offset);

    CHECK(area != MAP_FAILED, "mapping an event: %s", strerror(errno));
    return area;
}

Ring *ring_map(int fd, size_t pages)
{
    Ring *ring = calloc(1, sizeof(*ring));

    CHECK(ring, "out of memory");
    ring->page = map(fd, (1 + pages) * getpagesize(), 0);
    return ring;
}

void ring_map_aux(Ring *ring, int fd, size_t pages)
{
    ring->page->aux_offset = ring->page->data_offset + ring->page->data_size;
    ring->page->aux_size = pages * getpagesize();
    ring->aux = map(fd, ring->page->aux_size, ring->page->aux_offset);
}

void ring_unmap(Ring *ring)
{
    if (ring->aux) {
        MUST(munmap(ring->aux, ring->page->aux_size));
    }
    MUST(munmap(ring->page, ring->page->data_offset + ring->page->data_size));
    free(ring);
}

const struct perf_event_header *ring_next(Ring *ring)
{
    struct perf_event_mmap_page *page = ring->page;
    const uint8_t *data = (const uint8_t *)page + page->data_offset;
    struct perf_event_header header;
    size_t start, before_wrap;

    if (page->data_tail ==
        __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE)) {
        return NULL;
    }
    start = page->data_tail % page->data_size;
    memcpy(&header, data + start, sizeof(header));
    before_wrap = page->data_size - start;
    if (before_wrap > header.size) {
        before_wrap = header.size;
    }
    memcpy(ring->record, data + start, before_wrap);
    memcpy((uint8_t *)ring->record + before_wrap, data,
           header.size - before_wrap);
    __atomic_store_n(&page->data_tail, page->data_tail + header.size,
                     __ATOMIC_RELEASE);
    return (const struct perf_event_header *)ring->record;
}

const uint64_t *ring_next_sample(Ring *ring)
{
    const struct perf_event_header *header;

    while ((header = ring_next(ring))) {
        if (header->type == PERF_RECORD_SAMPLE) {
            return ring->record + 1;
        }
    }
    return NULL;
}
