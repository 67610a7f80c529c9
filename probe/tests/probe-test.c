/*
 * The probe on both targets, seen through the two loggers beside this file.
 * What is expected comes from the listings of the two programs.
 *
 * These tests also guard what the probe assumes of QEMU, and no compiler
 * checks: which goto_tb exit a taken branch uses, and what the atomic helpers
 * are called.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <inttypes.h>

#include "cpu-model/flow.h"
#include "tests/qemu.h"

#define ARM_START 0x40200000
#define ARM_RESULTS 0x40300000
#define ARM "-kernel build/probe/tests/aarch64.program "
#define X86_RESULTS 0x500
#define X86 "-bios build/probe/tests/x86_64.program "

typedef struct Step {
    FlowKind kind;
    uint64_t from, to;
} Step;

typedef struct Program {
    const char *arch, *arguments;
    uint64_t start, results;
    unsigned loop_bytes;
    const Step *steps;
} Program;

static const Step arm_steps[] = {
    {FLOW_COND_TAKEN, 0x04, 0x0c},
    {FLOW_COND_NOT_TAKEN, 0x0c, 0x10},
    {FLOW_COND_TAKEN, 0x10, 0x18},
    {FLOW_COND_NOT_TAKEN, 0x18, 0x1c},
    {FLOW_COND_TAKEN, 0x20, 0x28},
    {FLOW_COND_NOT_TAKEN, 0x28, 0x2c},
    {FLOW_CALL, 0x2c, 0x100},
    {FLOW_RETURN, 0x100, 0x30},
    {FLOW_INDIRECT_CALL, 0x34, 0x100},
    {FLOW_RETURN, 0x100, 0x38},
    {FLOW_BARRIER, 0x38, 0x3c},
    {FLOW_INDIRECT_JUMP, 0x40, 0x44},
    {FLOW_EXCEPTION, 0x50, 0xa00},
    {FLOW_EXCEPTION_RETURN, 0xa00, 0x50},
    {FLOW_JUMP, 0x50, 0x104},
    {FLOW_COND_TAKEN, 0x10c, 0x108},
    {0},
};

static const Step x86_steps[] = {
    {FLOW_JUMP, 0xfff0, 0xf000},           {FLOW_COND_TAKEN, 0xf002, 0xf005},
    {FLOW_COND_NOT_TAKEN, 0xf005, 0xf007}, {FLOW_CALL, 0xf00a, 0xf100},
    {FLOW_RETURN, 0xf100, 0xf00d},         {FLOW_INDIRECT_CALL, 0xf010, 0xf100},
    {FLOW_RETURN, 0xf100, 0xf012},         {FLOW_FAR_BRANCH, 0xf012, 0xf017},
    {FLOW_COND_TAKEN, 0xf01a, 0xf01a},     {0},
};

static const Program arm = {"aarch64",   ARM, ARM_START,
                            ARM_RESULTS, 8,   arm_steps};
static const Program x86 = {"x86_64", X86, 0, X86_RESULTS, 2, x86_steps};

/* Run the program until so many @cpus have ended. An -accel in @more wins. */
static Qemu *run(const Program *program, const char *more, unsigned cpus)
{
    g_autofree char *arguments =
        g_strconcat(program->arguments, more, " -accel tcg", NULL);
    Qemu *qemu = qemu_start_with_loggers(program->arch, arguments);

    await_value(qemu, program->results, cpus);
    return qemu;
}

static void test_branches(const void *data)
{
    static const char *const machines[] = {
        "-device flow-logger",
        "-device flow-logger -accel tcg,one-insn-per-tb=on",
        "-device flow-logger -device atom-logger",
    };
    const Program *program = data;
    g_autoptr(GString) expected = g_string_new(NULL);

    for (const Step *step = program->steps; step->kind; step++) {
        g_string_append_printf(expected, "flow %x %" PRIx64 " %" PRIx64 "\n",
                               step->kind, program->start + step->from,
                               program->start + step->to);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        G_GNUC_UNUSED g_autoptr(Qemu) qemu = run(program, machines[i], 1);
        g_autofree char *log = qemu_log_lines("flow ");
        g_autofree char *start = g_strndup(log, expected->len);

        g_assert_cmpstr(start, ==, expected->str);
    }
}

/* The loop's 199 taken branches fill the second and third word of atoms. */
static void test_atoms(const void *data)
{
    static const struct {
        const char *devices;
        unsigned takers;
    } machines[] = {
        {"-device atom-logger", 1},
        {"-device atom-logger -device flow-logger", 1},
        {"-device atom-logger -device atom-logger", 2},
    };
    const Program *program = data;

    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        G_GNUC_UNUSED g_autoptr(Qemu) qemu =
            run(program, machines[i].devices, 1);
        g_autofree char *log = qemu_log_lines("atoms ");
        g_autofree char *expected = g_strdup_printf(
            "\\A(.*\\n){%u}(atoms f{16} %u\\n){%u}\\z", machines[i].takers,
            63 * program->loop_bytes, 2 * machines[i].takers);

        ASSERT_MATCH(log, expected);
    }
}

/* Beside a second CPU, TCG runs each atomic in a helper. */
static void test_atomics(void)
{
    g_autoptr(Qemu) qemu = run(&arm, "-smp 2 -device pmuv3", 2);

    g_assert_cmpuint(readl(qemu, ARM_RESULTS + 4), ==, 3);
    g_assert_cmpuint(readl(qemu, ARM_RESULTS + 8), ==, 3);
}

/* QEMU logs the code that both CPUs run once for each translation of it. */
static void test_kinds(void)
{
    static const char *const machines[][2] = {
        {"-device pmuv3", "IN: \n"},
        {"-device pmuv3,last-cpu=0 -device pmuv3,first-cpu=1", "IN: \n"},
        {"-device pmuv3,last-cpu=0", "IN: \nIN: \n"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        g_autofree char *more =
            g_strconcat("-smp 2 -accel tcg,thread=single -d in_asm "
                        "-dfilter 0x40200200+4 ",
                        machines[i][0], NULL);
        G_GNUC_UNUSED g_autoptr(Qemu) qemu = run(&arm, more, 2);
        g_autofree char *log = qemu_log_lines("IN:");

        g_assert_cmpstr(log, ==, machines[i][1]);
    }
}

/* The ROM runs on the first CPU, and stores what CPUID says of its PMU. */
static void test_some_cpus(void)
{
    static const struct {
        const char *devices;
        uint32_t eax;
    } machines[] = {
        {"-smp 2 -device icelake-pmu,first-cpu=1", 0},
        {"-smp 2 -device icelake-pmu,first-cpu=1 -device "
         "icelake-pmu,last-cpu=0",
         0x08300805},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        G_GNUC_UNUSED g_autoptr(Qemu) qemu = run(&x86, machines[i].devices, 1);

        g_assert_cmphex(readl(qemu, X86_RESULTS + 4), ==, machines[i].eax);
    }
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    g_test_add_data_func("/probe/branches/arm", &arm, test_branches);
    g_test_add_data_func("/probe/branches/x86", &x86, test_branches);
    g_test_add_data_func("/probe/atoms/arm", &arm, test_atoms);
    g_test_add_data_func("/probe/atoms/x86", &x86, test_atoms);
    g_test_add_func("/probe/atomics", test_atomics);
    g_test_add_func("/probe/kinds", test_kinds);
    g_test_add_func("/probe/some-cpus", test_some_cpus);
    return g_test_run();
}
