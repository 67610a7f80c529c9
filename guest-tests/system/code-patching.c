/*
 * Code that one CPU rewrites while another runs it, as Linux does to a static
 * key whenever perf starts or ends.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <pthread.h>

#include "guest-tests/lib/harness.h"

#define PAGE 4096
#define ROUNDS 200000
#define KEYS "boards=icelake;coresight\ncpus=2\n"

/*
 * The function jumps @distance ahead and returns 1, or goes on and returns 0.
 * Its first word alone decides which, as the architectures demand.
 */
#ifdef __x86_64__
typedef uint8_t Word;
#define JUMP(distance) 0xe9
#define GO_ON 0xa9 /* test $imm32,%eax */
#define OPERAND(n) (n) & 0xff, (n) >> 8, 0, 0
#define FUNCTION(distance) GO_ON, OPERAND((distance)-5), RETURN(0)
#define RETURN(value) 0xb8, OPERAND(value), 0xc3 /* mov $value,%eax; ret */
#else
typedef uint32_t Word;
#define JUMP(distance) (0x14000000 | (distance) / 4)
#define GO_ON 0xd503201f /* nop */
#define FUNCTION(distance) GO_ON, RETURN(0)
#define RETURN(value) 0x52800000 | (value) << 5, 0xd65f03c0 /* mov w0; ret */
#endif

typedef int Function(void);

static void *keep_calling(void *code)
{
    pin_to_cpu(1);
    for (;;) {
        ((Function *)code)();
    }
    return NULL;
}

static void flip(unsigned distance)
{
    const Word function[] = {FUNCTION(distance)}, target[] = {RETURN(1)};
    char *code = map_code(PAGE + distance);
    pthread_t caller;
    int stale = 0;

    memcpy(code, function, sizeof(function));
    memcpy(code + distance, target, sizeof(target));
    __builtin___clear_cache(code, code + PAGE + distance);
    pin_to_cpu(0);
    CHECK_EQ(pthread_create(&caller, NULL, keep_calling, code), 0);

    for (int round = 0; round < ROUNDS; round++) {
        int jumps = round % 2;

        *(volatile Word *)code = jumps ? JUMP(distance) : GO_ON;
        __builtin___clear_cache(code, code + sizeof(Word));
        stale += ((Function *)code)() != jumps;
    }
    CHECK(!stale, "the old code ran after %d of %d stores", stale, ROUNDS);
}

TEST(beside_other_code, KEYS)
{
    flip(64);
}

TEST(alone_on_its_page, KEYS)
{
    flip(PAGE);
}
