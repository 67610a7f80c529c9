/*
 * The oracle test's workload: `x86-random-programs SEED PROGRAMS ROUNDS
 * AT-ONCE`.
 *
 * One process on each CPU makes up programs and runs them, each over the one
 * before. It tells perf of each through a jitdump file, as a JIT compiler
 * would.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>
#include <x86intrin.h>

#include "guest-tests/x86/random-code.h"

#define USER_DATA 0x2b
#define ALARM_MICROSECONDS 50000

/* The format is that of perf's jitdump-specification.txt. */
#define JIT_MAGIC 0x4a695444
#define JIT_TIMES_ARE_TSC 1

typedef struct JitHeader {
    uint32_t magic, version, size, machine, padding, pid;
    uint64_t time, flags;
} JitHeader;

typedef struct JitLoad {
    uint32_t kind, size;
    uint64_t time;
    uint32_t pid, tid;
    uint64_t mapped_at, address, code_size, index;
    char name[8];
} JitLoad;

static long programs, rounds;

static void *map(size_t size, int protection, int fd)
{
    void *area =
        mmap(NULL, size, protection,
             MAP_PRIVATE | MAP_32BIT | (fd < 0 ? MAP_ANONYMOUS : 0), fd, 0);

    if (area == MAP_FAILED) {
        err(EXIT_FAILURE, "mmap");
    }
    return area;
}

/* perf finds the file by its mapping. */
static int open_jitdump(void)
{
    JitHeader header = {JIT_MAGIC, 1,        sizeof(header), EM_X86_64,
                        0,         getpid(), __rdtsc(),      JIT_TIMES_ARE_TSC};
    char path[32];
    int fd;

    snprintf(path, sizeof(path), "jit-%d.dump", getpid());
    fd = open(path, O_RDWR | O_CREAT | O_TRUNC, 0644);
    if (fd < 0 || write(fd, &header, sizeof(header)) < 0) {
        err(EXIT_FAILURE, "%s", path);
    }
    map(sizeof(header), PROT_READ | PROT_EXEC, fd);
    return fd;
}

static void announce(int fd, const RandomCode *code, long index)
{
    JitLoad load = {0,
                    sizeof(load) + code->size,
                    __rdtsc(),
                    getpid(),
                    getpid(),
                    (uintptr_t)code->start,
                    (uintptr_t)code->start,
                    code->size,
                    index,
                    "program"};

    if (writev(
            fd,
            (struct iovec[]){{&load, sizeof(load)}, {code->start, code->size}},
            2) < 0) {
        err(EXIT_FAILURE, "jitdump");
    }
}

static void handle(int signal, __attribute__((unused)) siginfo_t *info,
                   void *context)
{
    if (signal != SIGTRAP && signal != SIGALRM) {
        ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] +=
            RANDOM_FAULT_LENGTH;
    }
}

static void run_programs(void)
{
    RandomCode code = {
        .start = map(RANDOM_CODE_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC, -1),
        .data = map(RANDOM_DATA_SIZE, PROT_READ | PROT_WRITE, -1),
    };
    struct timeval period = {.tv_usec = ALARM_MICROSECONDS};
    int jitdump = open_jitdump();
    uint32_t state = 1;

    asm volatile("mov %0, %%ds; mov %0, %%es" ::"r"(USER_DATA));
    setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
    for (long program = 0; program < programs; program++) {
        random_code_generate(&code);
        announce(jitdump, &code, program);
        madvise(code.data, RANDOM_DATA_SIZE, MADV_DONTNEED);
        for (long round = 0; round < rounds; round++) {
            state = code.functions[round % RANDOM_FUNCTIONS](state);
        }
    }
    _exit(EXIT_SUCCESS);
}

static void run_on(int cpu)
{
    static char low_stack[1 << 18];
    ucontext_t context;
    cpu_set_t cpus;

    CPU_ZERO(&cpus);
    CPU_SET(cpu, &cpus);
    sched_setaffinity(0, sizeof(cpus), &cpus);
    getcontext(&context);
    context.uc_stack =
        (stack_t){.ss_sp = low_stack, .ss_size = sizeof(low_stack)};
    makecontext(&context, run_programs, 0);
    setcontext(&context);
}

int main(int argc, char **argv)
{
    static const int signals[] = {SIGILL, SIGFPE, SIGSEGV, SIGTRAP, SIGALRM, 0};
    struct sigaction action = {.sa_sigaction = handle,
                               .sa_flags = SA_SIGINFO | SA_RESTART};
    bool ok = true;
    int status;

    if (argc != 5) {
        errx(EXIT_FAILURE,
             "usage: x86-random-programs SEED PROGRAMS ROUNDS AT-ONCE");
    }
    programs = strtol(argv[2], NULL, 0);
    rounds = strtol(argv[3], NULL, 0);
    for (const int *signal = signals; *signal; signal++) {
        sigaction(*signal, &action, NULL);
    }
    for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++) {
        if (fork() == 0) {
            srandom(strtoul(argv[1], NULL, 0) * CPU_SETSIZE + cpu);
            run_on(cpu);
        }
        if (cpu + 1 >= strtol(argv[4], NULL, 0)) {
            ok &= wait(&status) > 0 && status == 0;
        }
    }
    while (wait(&status) > 0) {
        ok &= status == 0;
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
