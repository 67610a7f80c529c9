/*
 * A call through a pointer finds its target in QEMU's jump cache, by the short
 * way of next-block.h. Each test warms that cache, and then changes something
 * that the entry depends on.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>

#include "guest-tests/lib/event.h"
#include "guest-tests/lib/harness.h"

#define PAGE ((size_t)4096)
#define CALLS 100
#define KEYS "boards=icelake;coresight\n"

/* So many functions at once must share entries of the cache. */
#define MANY 8192

typedef int Function(void);

/* The function takes eight bytes, and returns @value. */
static void write_function(char *code, uint16_t value)
{
#ifdef __x86_64__
    uint64_t bytes = 0xc300000000b8 | (uint64_t)value << 8; /* mov; ret */
#else
    uint64_t bytes = 0xd65f03c052800000 | (uint64_t)value << 5;
#endif

    memcpy(code, &bytes, sizeof(bytes));
    __builtin___clear_cache(code, code + sizeof(bytes));
}

static void check_calls(char *code, int value)
{
    for (int i = 0; i < CALLS; i++) {
        CHECK_EQ(((Function *)code)(), value);
    }
}

TEST(shared_entries, KEYS)
{
    char *code = map_code(8 * (size_t)MANY);

    for (size_t i = 0; i < MANY; i++) {
        write_function(code + 8 * i, i);
    }
    for (size_t i = 0; i < MANY; i++) {
        check_calls(code + 8 * i, (int)i);
    }
}

TEST(another_page_at_the_address, KEYS)
{
    char *old = map_code(PAGE), *new = map_code(PAGE);

    write_function(old, 1);
    write_function(new, 2);
    check_calls(old, 1);
    MUST(mremap(new, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, old));
    check_calls(old, 2);
}

TEST(breakpoint, KEYS)
{
    char *code = map_code(PAGE);
    struct perf_event_attr attr = breakpoint_attr(code);
    int fd;

    write_function(code, 1);
    fd = event_open(&attr, -1);
    for (int round = 1; round <= CALLS; round++) {
        check_calls(code, 1);
        event_enable(fd);
        check_calls(code, 1);
        event_disable(fd);
        CHECK_EQ(event_read(fd), round * CALLS);
    }
}

#ifdef __aarch64__
static sigjmp_buf refusal;

static void refuse(int signal)
{
    siglongjmp(refusal, signal);
}

/*
 * The function has no landing pad, so only a direct branch may reach it. Our
 * kernels do without BTI, and this runs with the tests of Debian's.
 */
TEST(landing_pad, "boards=none\n")
{
    static const uint32_t entry[] = {
        0xd503245f,            /* bti c */
        0x14000000 | 4092 / 4, /* b to the next page */
    };
    static volatile int refused;
    char *code = map_code(2 * PAGE);

    memcpy(code, entry, sizeof(entry));
    __builtin___clear_cache(code, code + sizeof(entry));
    write_function(code + PAGE, 1);
    MUST(mprotect(code, 2 * PAGE, PROT_READ | PROT_EXEC | PROT_BTI));
    signal(SIGILL, refuse);
    if (sigsetjmp(refusal, true)) {
        refused++;
    }
    if (refused < CALLS) {
        check_calls(code, 1);
        ((Function *)(code + PAGE))();
    }
    CHECK_EQ(refused, CALLS);
}
#endif
