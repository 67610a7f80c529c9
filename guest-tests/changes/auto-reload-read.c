/*
 * read() on a running large-PEBS event includes the periods whose records still
 * wait in the PEBS buffer, and releases them as samples.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "guest-tests/lib/event.h"
#include "guest-tests/lib/harness.h"

enum {
    PERIOD = 100000,
    ATTEMPTS = 50
};

/* More than the instructions of C between two calls of run_and_read(). */
enum {
    BETWEEN_RUNS = 100
};

typedef struct Reading {
    uint64_t count;
    uint64_t head_before; /* of the ring, just before the read */
} Reading;

/*
 * Enable the event and read it after exactly @instructions more, an even
 * number: two for each turn of the loop, and six up to the second SYSCALL.
 */
static Reading run_and_read(long fd, const Ring *ring, long instructions)
{
    long number = SYS_ioctl, request = PERF_EVENT_IOC_ENABLE, flags = 0;
    long turns = (instructions - 6) / 2;
    Reading reading = {};

    __asm__ volatile(
        "   syscall\n"
        "1: dec %[turns]\n"
        "   jnz 1b\n"
        "   mov %[head], %%rax\n"
        "   mov %%rax, %[head_before]\n"
        "   mov %[read], %%eax\n"
        "   lea %[count], %%rsi\n"
        "   mov $8, %%edx\n"
        "   syscall\n"
        : "+&a"(number), "+&S"(request), "+&d"(flags), [turns] "+&r"(turns),
          [count] "=m"(reading.count), [head_before] "=m"(reading.head_before)
        : "D"(fd), [head] "m"(ring->page->data_head), [read] "i"(SYS_read)
        : "rcx", "r11", "cc", "memory");
    return reading;
}

/*
 * Read a new event after @first instructions, unless that is 0, and after
 * @second more. A context switch also drains the buffer, so try again after
 * one. Return the last count.
 */
static uint64_t read_live(long first, long second, int *samples)
{
    struct perf_event_attr attr =
        event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);

    /* A fixed period selects auto-reload, and these fields allow large PEBS. */
    attr.precise_ip = 2;
    attr.sample_period = PERIOD;
    attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID;
    run_realtime();
    for (int i = 0; i < ATTEMPTS; i++) {
        int fd = event_open(&attr, -1);
        Ring *ring = ring_map(fd, 1);
        Reading reading;

        if (first) {
            run_and_read(fd, ring, first);
        }
        reading = run_and_read(fd, ring, second);
        for (*samples = 0; ring_next_sample(ring); ++*samples) {
        }
        ring_unmap(ring);
        close(fd);
        if (reading.head_before == 0) {
            return reading.count;
        }
    }
    FAIL("samples always arrived before the read");
}

/* The counter alone shows half a period. */
TEST(ten_and_a_half_periods,
     "needs=auto-reload-read\nfails-with=count is 50000 ")
{
    int samples;
    uint64_t count = read_live(0, PERIOD * 21 / 2, &samples);

    CHECK_EQ(count, PERIOD * 21 / 2);
    CHECK_EQ(samples, 10);
}

/* The counter alone seems to go backwards, which adds nearly 2^48. */
TEST(across_a_reload, "needs=auto-reload-read\nfails-with=count is 2814749")
{
    int samples;
    uint64_t count = read_live(PERIOD * 5 / 10, PERIOD * 7 / 10, &samples);

    CHECK_RANGE(count, PERIOD * 12 / 10, PERIOD * 12 / 10 + BETWEEN_RUNS);
    CHECK_EQ(samples, 1);
}
