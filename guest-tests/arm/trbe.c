/*
 * What is particular to tracing into TRBE, with replays of its driver's bugs.
 * cs-etm.c has the tests that hold for any sink.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "guest-tests/arm/decode.h"
#include "guest-tests/arm/support.h"
#include "guest-tests/lib/harness.h"

#define AUX_PAGES 2048
#define TRB_WRAP 0x400c

/* A Neoverse V2 has none of the errata for which the driver skips and pads. */
#define NO_ERRATA "set=cpu=neoverse-n2,midr=0x410fd4f0"

/* OpenCSD runs in the guest, and takes a minute over millions of branches. */
#define LONG_DECODE "timeout=600\n"

/* GICR_ISPENDR0 of the first CPU on the virt machine, and TRBE's line. */
#define PENDING_PAGE 0x080b0000
#define PENDING_OFFSET 0x200
#define TRBE_INTID 24

typedef struct Session {
    int fd;
    Ring *ring;
} Session;

/* The driver sets TRBE's limit where the reader is to be woken. */
static Session start(uint32_t watermark, bool with_kernel)
{
    struct perf_event_attr attr = event_attr(event_pmu_type("cs_etm"), 0);
    Session s;

    attr.aux_watermark = watermark;
    attr.exclude_kernel = !with_kernel;
    s.fd = event_open(&attr, -1);
    s.ring = ring_map(s.fd, 64);
    ring_map_aux(s.ring, s.fd, AUX_PAGES);
    return s;
}

static uint64_t count_fills(Ring *ring)
{
    const struct perf_event_header *record;
    uint64_t fills = 0;

    while ((record = ring_next(ring))) {
        const uint64_t *words = (const uint64_t *)(record + 1);

        if (record->type == PERF_RECORD_AUX) {
            CHECK(!(words[2] & PERF_AUX_FLAG_TRUNCATED), "trace was lost");
            fills += !!(words[2] & PERF_AUX_FLAG_COLLISION);
        }
    }
    return fills;
}

static Tally decode_all(const Ring *ring)
{
    Tally tally = {0};

    decode(&tally, 1, ring->aux, ring->page->aux_head);
    return tally;
}

static void check_whole(uint32_t watermark, uint64_t least_fills)
{
    const uint64_t n = 1000000, calls = 200000, traps = 3000;
    struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, TRB_WRAP);
    Session s = start(watermark, false);
    uint64_t fills;
    int wraps;

    attr.exclude_kernel = attr.exclude_hv = 0;
    wraps = event_open(&attr, -1);
    pin_to_cpu(0);
    skip_undefined();
    event_enable(wraps);
    event_enable(s.fd);
    three_to_one(n, NULL);
    call_leaves(calls, NULL);
    run_undefined(traps, NULL);
    event_disable(s.fd);
    fills = count_fills(s.ring);
    CHECK_RANGE(fills, least_fills, INT64_MAX);
    CHECK_EQ(event_read(wraps), fills);
    CHECK_EQ(decode_all(s.ring).instructions,
             THREE_TO_ONE_INSNS(n) + CALL_LEAVES_INSNS(calls) + 2 * traps + 1);
}

TEST(whole_across_fills, ARMV9 LONG_DECODE)
{
    check_whole(4 * getpagesize(), 100);
}

TEST(whole_at_el1, ARMV9 LONG_DECODE AT_EL1)
{
    check_whole(4 * getpagesize(), 100);
}

TEST(whole_in_single_pages, ARMV9 LONG_DECODE NO_ERRATA)
{
    check_whole(getpagesize(), 300);
}

/* Wait on the CPU, but with hardly a branch, so that the trace stays short. */
static void meet(int *arrived, int count)
{
    __atomic_add_fetch(arrived, 1, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(arrived, __ATOMIC_SEQ_CST) < count) {
        asm volatile(".rept 400\n udiv x9, x9, x9\n .endr" : : : "x9");
    }
}

/* Each CPU has a sink of its own, so no session can keep another out. */
TEST(sessions_side_by_side, ARMV9)
{
    int *arrived = mmap(NULL, sizeof(*arrived), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    bool is_child = MUST(fork()) == 0;
    const uint64_t n = is_child ? 1000 : 2000;
    Session s = start(0, false);
    int status;

    pin_to_cpu(is_child);
    event_enable(s.fd);
    meet(arrived, 2);
    three_to_one(n, NULL);
    meet(arrived, 4);
    event_disable(s.fd);
    CHECK_EQ(decode_all(s.ring).instructions, THREE_TO_ONE_INSNS(n));
    if (is_child) {
        _exit(0);
    }
    MUST(wait(&status));
    CHECK_EQ(status, 0);
}

/* dcfecfa444b1: the handler of a fill disabled TRBE under a running ETE. */
TEST(fills_with_the_kernel,
     ARMV9 "needs=trbe-prohibit-fix\nfails-with=disabled while the ETE traces")
{
    const uint64_t n = 600000;
    Session s = start(4 * getpagesize(), true);

    pin_to_cpu(0);
    run_enabled(s.fd, three_to_one, n, NULL);
    CHECK_RANGE(count_fills(s.ring), 10, INT64_MAX);
    CHECK_EQ(decode_all(s.ring).instructions, THREE_TO_ONE_INSNS(n));
}

/* dcdc42f5dcf9: the driver wrote TRCEXTINSELR, which an ETE need not have. */
TEST(no_external_inputs, ARMV9 "append=oops=panic\nneeds=ete-input-fix\n"
                               "fails-with=Undefined instruction")
{
    Session s = start(0, false);

    run_enabled(s.fd, three_to_one, 1000, NULL);
    CHECK_EQ(decode_all(s.ring).instructions, THREE_TO_ONE_INSNS(1000));
}

/* A buffer that is mapped read-only is overwritten. It must hold the end. */
TEST(snapshot, ARMV9 "needs=trbe-snapshot\n"
                     "fails-with=WARNING.*coresight-trbe|WARNING.*arm_trbe")
{
    struct perf_event_attr attr = event_attr(event_pmu_type("cs_etm"), 0);
    const size_t size = 64 * (size_t)getpagesize();
    int fd = event_open(&attr, -1);
    struct perf_event_mmap_page *page = ring_map(fd, 1)->page;
    Tally tally = {0};
    uint64_t start;
    uint8_t *aux;

    page->aux_offset = page->data_offset + page->data_size;
    page->aux_size = size;
    aux = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, (off_t)page->aux_offset);
    CHECK(aux != MAP_FAILED, "mapping the trace: %s", strerror(errno));
    pin_to_cpu(0);
    run_realtime();
    run_enabled(fd, three_to_one, 2000000, NULL);
    CHECK_RANGE(page->aux_head, 2 * size, INT64_MAX);
    do {
        start = page->aux_head;
        run_enabled(fd, spin0, 1000, NULL);
    } while (start / size != page->aux_head / size);
    decode(&tally, 1, aux + start % size, page->aux_head - start);
    CHECK_EQ(tally.hits[place_of(spin0)], 1000);
}

static long count_interrupts(void)
{
    FILE *file = fopen("/proc/interrupts", "r");
    char line[256] = "";

    CHECK(file, "/proc/interrupts: %s", strerror(errno));
    while (fgets(line, sizeof(line), file) && !strstr(line, "trbe")) {
    }
    CHECK(strstr(line, "trbe"), "TRBE has no interrupt");
    fclose(file);
    return strtol(strchr(line, ':') + 1, NULL, 10);
}

/* A level interrupt may come after its cause has gone, so fake one. */
TEST(stray_interrupt, ARMV9 "append=oops=panic\ncpus=1\nneeds=trbe-stray-irq\n"
                            "fails-with=NULL pointer deref")
{
    int memory = (int)MUST(open("/dev/mem", O_RDWR | O_SYNC));
    uint32_t *page = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE,
                          MAP_SHARED, memory, PENDING_PAGE);
    long before = count_interrupts();

    CHECK(page != MAP_FAILED, "mapping the GIC: %s", strerror(errno));
    ((volatile uint32_t *)page)[PENDING_OFFSET / 4] = 1u << TRBE_INTID;
    CHECK_EQ(count_interrupts(), before + 1);
}
