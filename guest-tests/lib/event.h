/*
 * perf_event_open() and its ring buffer, for selftests. Any error that a test
 * does not ask to see fails that test.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_LIB_EVENT_H
#define GUEST_TESTS_LIB_EVENT_H

#include <linux/perf_event.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* A disabled event that counts in user mode only. */
struct perf_event_attr event_attr(uint32_t type, uint64_t config);

/* The same, for a hardware watchpoint on writes to @word. */
struct perf_event_attr watchpoint_attr(const uint64_t *word);

/* The same, for a hardware breakpoint on the instruction at @code. */
struct perf_event_attr breakpoint_attr(const void *code);

/* The type of the PMU with this name in sysfs. */
uint32_t event_pmu_type(const char *pmu);

/* The bare system call: a descriptor, or -1 and errno. */
int event_try_open(struct perf_event_attr *attr, pid_t pid, int cpu, int group);

/* Open an event on the calling thread. @group is its leader, or -1. */
int event_open(struct perf_event_attr *attr, int group);

void event_enable(int fd);
void event_disable(int fd);

/* The count of an event whose read_format is 0. */
uint64_t event_read(int fd);

typedef struct Ring {
    struct perf_event_mmap_page *page;
    uint8_t *aux; /* NULL until ring_map_aux() */
    uint64_t record[(UINT16_MAX + 1) / sizeof(uint64_t)];
} Ring;

/* Map an event's control page and @pages of data: 0 or a power of two. */
Ring *ring_map(int fd, size_t pages);
void ring_map_aux(Ring *ring, int fd, size_t pages);
void ring_unmap(Ring *ring);

/* Consume one record; NULL if none. It is valid until the next call. */
const struct perf_event_header *ring_next(Ring *ring);

/* Consume up to the next sample, and return the words after its header. */
const uint64_t *ring_next_sample(Ring *ring);

#endif
