/*
 * The oracle test's workload: `arm-random-programs SEED ROUNDS [all|user]`.
 *
 * It makes up a program with every kind of waypoint and many kinds of
 * exception. One process on each CPU maps the same pages of it at an address of
 * its own, and runs it between the two markers that the oracle's plugin looks
 * for. With a third argument it also records those levels, by recorder.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "guest-tests/arm/markers.h"
#include "guest-tests/arm/recorder.h"

#define CODE_SIZE (1 << 20)
#define FUNCTIONS 24
#define PIECES 40
#define DATA_PAGES 16
#define DATA_SIZE (DATA_PAGES * (size_t)4096)

/* x0 is random, x1 points to data, x2 is a multiplier, and x3 is NULL. */
typedef uint64_t Function(uint64_t random, void *data, uint64_t multiplier,
                          void *null);

#define STIR 0x9b020800 /* madd x0, x0, x2, x2 */
#define NOP 0xd503201f

static uint32_t *code;
static int32_t length;
static int32_t entries[FUNCTIONS];
static long rounds;
static const char *recorded_levels;

static uint32_t below(uint32_t limit)
{
    return random() % limit;
}

static void emit(uint32_t opcode)
{
    code[length++] = opcode;
}

/* Emit an instruction whose offset field, at @shift, leads to @target. */
static void emit_relative(uint32_t opcode, int shift, int bits, int32_t target)
{
    emit(opcode | ((target - length) & ((1u << bits) - 1)) << shift);
}

static void emit_plain(uint32_t count)
{
    for (; count > 0; count--) {
        emit(below(2) ? STIR : NOP);
    }
}

static void emit_skip(void)
{
    uint32_t skipped = below(6);

    emit(STIR);
    emit(0xd37efc09); /* lsr x9, x0, #62 */
    emit(0xf100053f); /* cmp x9, #1 */
    switch (below(6)) {
    case 0: /* b */
        emit(0x14000000 | (skipped + 1));
        break;
    case 1: /* cbz or cbnz x9 */
        emit(0xb4000009 | below(2) << 24 | (skipped + 1) << 5);
        break;
    case 2: /* tbz or tbnz x0, one of bits 48 to 63 */
        emit(0xb6800000 | below(2) << 24 | below(16) << 19 |
             (skipped + 1) << 5);
        break;
    case 3: /* adr x9; br x9 */
        emit(0x10000009 | (skipped + 2) << 5);
        emit(0xd61f0120);
        break;
    default: /* b.cond, with AL and NV */
        emit(0x54000000 | (skipped + 1) << 5 | below(16));
    }
    emit_plain(skipped);
}

static void emit_loop(void)
{
    int32_t top;

    emit(0xd280000a | (1 + below(100)) << 5); /* mov x10, #rounds */
    top = length;
    for (uint32_t i = below(3); i > 0; i--) {
        emit_skip();
    }
    emit(0xd100054a);                      /* sub x10, x10, #1 */
    emit_relative(0xb500000a, 5, 19, top); /* cbnz x10 */
}

static void emit_call(int32_t target)
{
    if (below(2)) {
        emit_relative(0x94000000, 0, 26, target); /* bl */
    } else {
        emit_relative(0x10000009, 5, 19, target); /* adr x9 */
        emit(0xd63f0120);                         /* blr x9 */
    }
}

static void emit_exception(void)
{
    static const uint32_t faults[] = {
        0x00000000, /* udf */
        0xd4200000, /* brk */
        0xf9400069, /* ldr x9, [x3] */
        0xd5381009, /* mrs x9, sctlr_el1 */
    };

    if (below(2)) {
        emit(faults[below(4)]);
        return;
    }
    emit(0xaa0003eb); /* mov x11, x0 */
    emit(0xd2800008 | (below(2) ? SYS_getppid : SYS_sched_yield) << 5);
    emit(0xd4000001); /* svc #0 */
    emit(0xaa0b03e0); /* mov x0, x11 */
}

static void emit_piece(int function)
{
    uint32_t choice = below(100);

    if (choice < 50) {
        emit_skip();
    } else if (choice < 70) {
        emit_loop();
    } else if (choice < 82) {
        emit_plain(below(below(10) ? 8 : 1500));
    } else if (choice < 88) {
        emit(0x91400029 | below(DATA_PAGES) << 10); /* add x9, x1, #page */
        emit(below(2) ? 0xf9000120 : 0xf820012c);   /* str or ldadd, at x9 */
    } else if (choice < 92) {
        emit(below(2) ? 0xd5033fdf : 0xd5033f9f); /* isb or dsb */
    } else if (choice < 94) {
        emit_exception();
    } else if (choice < 97 && function > 0) {
        emit_call(entries[below(function)]);
    }
}

/* A function calls only earlier ones, so the program ends. */
static void generate(void)
{
    for (int function = 0; function < FUNCTIONS; function++) {
        entries[function] = length;
        emit(0xf81f0ffe); /* str x30, [sp, #-16]! */
        for (int piece = 0; piece < PIECES; piece++) {
            emit_piece(function);
        }
        emit(0xf84107fe); /* ldr x30, [sp], #16 */
        emit(0xd65f03c0); /* ret */
    }
}

static void *map(size_t size, int protection, int flags, int fd)
{
    void *area = mmap(NULL, size, protection, flags, fd, 0);

    if (area == MAP_FAILED) {
        perror("mmap");
        exit(EXIT_FAILURE);
    }
    return area;
}

static void step_over(__attribute__((unused)) int signal,
                      __attribute__((unused)) siginfo_t *info, void *context)
{
    ((ucontext_t *)context)->uc_mcontext.pc += 4;
}

/* Each marker starts a block that an indirect call leads to. */
void start_marker(void), end_marker(void);
#define TEXT(number) #number
#define MARKER(name, opcode) \
    asm(".text\n.globl " name "\n" name ": .inst " TEXT(opcode) "\nret")
MARKER("start_marker", START_MARKER);
MARKER("end_marker", END_MARKER);

static void run(int cpu, uint32_t *copy, pthread_barrier_t *start)
{
    void *data =
        map(DATA_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    void (*volatile markers[])(void) = {start_marker, end_marker};
    uint64_t state = cpu;
    cpu_set_t cpus;

    CPU_ZERO(&cpus);
    CPU_SET(cpu, &cpus);
    sched_setaffinity(0, sizeof(cpus), &cpus);
    if (recorded_levels) {
        recorder_open(cpu, strcmp(recorded_levels, "all") == 0);
    }
    pthread_barrier_wait(start);
    markers[0]();
    recorder_set_sampling(true);
    for (long round = 0; round < rounds; round++) {
        Function *function = (Function *)(copy + entries[round % FUNCTIONS]);

        state = function(state, data, 6364136223846793005, NULL);
    }
    recorder_set_sampling(false);
    markers[1]();
    pthread_barrier_wait(start);
    recorder_close();
}

/* Threads would spend their time spinning on the kernel's locks. */
static bool run_on_each_cpu(int code_fd)
{
    int cpus = (int)sysconf(_SC_NPROCESSORS_ONLN), status;
    pthread_barrier_t *start = map(sizeof(*start), PROT_READ | PROT_WRITE,
                                   MAP_SHARED | MAP_ANONYMOUS, -1);
    pthread_barrierattr_t shared;
    bool ok = true;

    pthread_barrierattr_init(&shared);
    pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
    pthread_barrier_init(start, &shared, cpus);
    for (int cpu = 0; cpu < cpus; cpu++) {
        void *copy = map(CODE_SIZE, PROT_READ | PROT_EXEC, MAP_SHARED, code_fd);

        if (fork() == 0) {
            run(cpu, copy, start);
            _exit(0);
        }
    }
    while (wait(&status) > 0) {
        ok &= status == 0;
    }
    return ok;
}

int main(int argc, char **argv)
{
    struct sigaction action = {.sa_sigaction = step_over,
                               .sa_flags = SA_SIGINFO};
    int code_fd = memfd_create("code", 0);

    if (argc < 3 || argc > 4 || ftruncate(code_fd, CODE_SIZE)) {
        fputs("usage: arm-random-programs SEED ROUNDS [all|user]\n", stderr);
        return EXIT_FAILURE;
    }
    srandom(strtoul(argv[1], NULL, 0));
    rounds = strtol(argv[2], NULL, 0);
    recorded_levels = argv[3];
    code = map(CODE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, code_fd);
    generate();
    sigaction(SIGILL, &action, NULL);
    sigaction(SIGTRAP, &action, NULL);
    sigaction(SIGSEGV, &action, NULL);
    return run_on_each_cpu(code_fd) ? EXIT_SUCCESS : EXIT_FAILURE;
}
