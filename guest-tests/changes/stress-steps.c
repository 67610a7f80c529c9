/*
 * The steps of the stress test, on one table of descriptors for all workers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "guest-tests/changes/stress.h"

#define TABLE_SIZE 24
#define MAX_KINDS 8
#define MAPPINGS 3
#define DATA_PAGES (1 + 2)
#define AUX_PAGES 16

/* Above any descriptor that a worker still has to itself. */
#define FIRST_SHARED_FD 200

/* A descriptor, and what a new member of its group must have in common. */
typedef struct Event {
    int fd;
    pid_t thread;
    int cpu;
    bool inherit;
} Event;

typedef struct Mapping {
    struct perf_event_mmap_page *page;
    void *aux;
} Mapping;

static Event table[TABLE_SIZE];
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t watched[4];

static Kind kinds[MAX_KINDS];
static int kind_count;
static atomic_long opened[MAX_KINDS];

static _Thread_local Mapping mappings[MAPPINGS];

static struct perf_event_attr make_watchpoint(void)
{
    return watchpoint_attr(&watched[pick(ARRAY_SIZE(watched))]);
}

static struct perf_event_attr make_cycles(void)
{
    return event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
}

static struct perf_event_attr make_software(void)
{
    return event_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS);
}

/* Another worker may close or replace the event at any time. */
static int any_fd(void)
{
    return FIRST_SHARED_FD + (int)pick(TABLE_SIZE);
}

/* Hand an event over to all the workers, in place of some other. */
static void publish(Event event)
{
    int fd = any_fd(), replaced;

    pthread_mutex_lock(&table_lock);
    replaced = dup(fd);
    MUST(dup2(event.fd, fd));
    table[fd - FIRST_SHARED_FD] = event;
    pthread_mutex_unlock(&table_lock);
    close(event.fd);
    close(replaced);
}

/* A shared event, under a descriptor of the caller's own, or else -1. */
static Event borrow(void)
{
    int fd = any_fd();
    Event event;

    pthread_mutex_lock(&table_lock);
    event = table[fd - FIRST_SHARED_FD];
    event.fd = dup(fd);
    pthread_mutex_unlock(&table_lock);
    return event;
}

/* Open an event in the group of @leader, or as a leader if its fd is -1. */
static Event open_under(Event leader, struct perf_event_attr attr)
{
    Event event = leader;

    attr.inherit = leader.inherit;
    attr.pinned = leader.fd < 0 && one_in(4);
    attr.exclude_kernel = !one_in(4);
    attr.enable_on_exec = one_in(4);
    attr.remove_on_exec = one_in(8);
    attr.read_format = one_in(2) ? PERF_FORMAT_GROUP : 0;
    event.fd = event_try_open(&attr, event.thread, event.cpu, leader.fd);
    return event;
}

/* Open a disabled event of any kind. */
static Event open_any_under(Event leader)
{
    unsigned choice = pick(kind_count);
    Event event = open_under(leader, kinds[choice].make());

    opened[choice] += event.fd >= 0;
    return event;
}

/* Publish an event, if it was opened, and most often enable it first. */
static bool launch(Event event)
{
    if (event.fd < 0) {
        return false;
    }
    if (!one_in(4)) {
        event_enable(event.fd);
    }
    publish(event);
    return true;
}

static bool open_group(void)
{
    Event leader = {-1, worker_ids[pick(workers)], -1, one_in(2)};

    if (one_in(2)) {
        leader.cpu = (int)pick(cpus);
        leader.thread = one_in(3) ? -1 : leader.thread;
    }
    leader = open_any_under(leader);
    for (unsigned members = pick(5); leader.fd >= 0 && members; members--) {
        launch(open_any_under(leader));
    }
    return launch(leader);
}

static bool join_group(void)
{
    Event leader = borrow();
    bool joined = leader.fd >= 0 && launch(open_any_under(leader));

    close(leader.fd);
    return joined;
}

static bool close_event(void)
{
    return close(any_fd()) == 0;
}

static void *try_map(int fd, int protection, size_t pages, size_t offset)
{
    void *area = mmap(NULL, pages * getpagesize(), protection, MAP_SHARED, fd,
                      (off_t)offset);

    return area == MAP_FAILED ? NULL : area;
}

static void unmap(Mapping *mapping)
{
    size_t page_size = getpagesize();

    if (mapping->aux) {
        MUST(munmap(mapping->aux, AUX_PAGES * page_size));
    }
    if (mapping->page) {
        MUST(munmap(mapping->page, DATA_PAGES * page_size));
    }
    *mapping = (Mapping){};
}

static bool map_event(void)
{
    Mapping *mapping = &mappings[pick(MAPPINGS)];
    int fd = any_fd(), writable = PROT_READ | PROT_WRITE;
    size_t page_size = getpagesize(), offset = DATA_PAGES * page_size;

    unmap(mapping);
    mapping->page = try_map(fd, writable, DATA_PAGES, 0);
    if (mapping->page) {
        mapping->page->aux_offset = offset;
        mapping->page->aux_size = AUX_PAGES * page_size;
        mapping->aux =
            try_map(fd, one_in(2) ? writable : PROT_READ, AUX_PAGES, offset);
    }
    return mapping->page;
}

static bool control(unsigned long request)
{
    return ioctl(any_fd(), request, pick(2) * PERF_IOC_FLAG_GROUP) == 0;
}

static bool enable_event(void)
{
    return control(PERF_EVENT_IOC_ENABLE);
}

static bool disable_event(void)
{
    return control(PERF_EVENT_IOC_DISABLE);
}

static bool read_event(void)
{
    uint64_t values[2 * TABLE_SIZE];

    return read(any_fd(), values, sizeof(values)) > 0;
}

static bool compute(void)
{
    for (volatile unsigned i = pick(50000); i > 0; i--) {
    }
    watched[pick(ARRAY_SIZE(watched))]++;
    return true;
}

static bool migrate(void)
{
    pin_to_cpu((int)pick(cpus));
    return true;
}

/* fork() fails if the child's events do not fit, as breakpoints may not. */
static bool fork_child(void)
{
    bool grandchild = one_in(4), executes = one_in(4);
    pid_t child = fork();
    int status;

    if (child == 0) {
        if (grandchild && fork() > 0) {
            wait(NULL);
        }
        compute();
        if (executes) {
            MUST(execlp("true", "true", NULL));
        }
        _exit(EXIT_SUCCESS);
    }
    if (child > 0) {
        MUST(waitpid(child, &status, 0));
        CHECK_EQ(status, 0);
    }
    return child > 0;
}

static struct {
    const char *name;
    bool (*run)(void);
    unsigned weight;
    atomic_long successes;
} steps[] = {
    {"open", open_group, 3, 0},     {"join", join_group, 4, 0},
    {"close", close_event, 2, 0},   {"map", map_event, 6, 0},
    {"enable", enable_event, 8, 0}, {"disable", disable_event, 3, 0},
    {"read", read_event, 4, 0},     {"compute", compute, 4, 0},
    {"migrate", migrate, 1, 0},     {"fork", fork_child, 1, 0},
};

void steps_take(void)
{
    unsigned step;

    do {
        step = pick(ARRAY_SIZE(steps));
    } while (pick(8) >= steps[step].weight);
    steps[step].successes += steps[step].run();
}

void steps_prepare(void)
{
    kinds[kind_count++] = (Kind){"breakpoint", make_watchpoint};
    kinds[kind_count++] = (Kind){"software", make_software};
    kinds[kind_count++] = (Kind){"cycles", make_cycles};
    for (const Kind *kind = board_kinds; kind->name; kind++) {
        kinds[kind_count++] = *kind;
    }
}

void steps_leave(void)
{
    for (int i = 0; i < MAPPINGS; i++) {
        unmap(&mappings[i]);
    }
}

static void check_coverage(const char *what, long successes)
{
    note("%s: %ld", what, successes);
    CHECK(successes > 0, "%s never succeeded", what);
}

void steps_finish(void)
{
    for (int i = 0; i < TABLE_SIZE; i++) {
        close(FIRST_SHARED_FD + i);
    }
    for (int i = 0; i < kind_count; i++) {
        check_coverage(kinds[i].name, opened[i]);
    }
    for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
        check_coverage(steps[i].name, steps[i].successes);
    }
}
