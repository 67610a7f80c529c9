/*
 * The oracle test. Four CPUs run random programs and the kernel, and trace
 * into one ETR. OpenCSD must decode that to exactly the instructions that the
 * plugin logged.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/tests/oracle-follow.h"

#define CPUS 4
#define IS_ETE(devarch) (((devarch)&0xffff) == 0x5a13)
#define WITH_EL2 "machine=virt,gic-version=3,virtualization=on"
#define WITHOUT_EL2 "machine=virt,gic-version=3"

typedef struct Case {
    const char *name;
    const char *board;
    const char *setting;
    const char *etm_mode;
    const char *seed;
    const char *rounds;
    uint64_t least_instructions;
} Case;

static const Case cases[] = {
    /* Context IDs and timestamps: atoms are collected inline. */
    {"/oracle/inline", "coresight", WITH_EL2, "0x840", "1", "128", 10000000},
    /* Branch broadcast and cycle counts: each waypoint is reported. */
    {"/oracle/waypoints", "coresight", WITHOUT_EL2, "0x870", "2", "24",
     2000000},
    /* Pointer authentication, and its branches in the kernel. */
    {"/oracle/max", "coresight", "cpu=max,pauth-impdef=on", "0", "3", "24",
     2000000},
    {"/oracle/ete", "armv9", "trbe=off", "0x870", "4", "24", 2000000},
};

static DecoderRegisters parse_registers(char *line)
{
    uint32_t values[6];

    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        values[i] = g_ascii_strtoull(line, &line, 16);
    }
    return (DecoderRegisters){values[0], values[1],
                              values[2], values[3],
                              values[4], IS_ETE(values[5]) ? values[5] : 0};
}

static void test_oracle(const void *data)
{
    const Case *c = data;
    g_autofree char *plugin = oracle_plugin();
    g_autoptr(Ran) ran =
        PERFBOARD("run", "--board", c->board, "--cpus", G_STRINGIFY(CPUS),
                  "--set", c->setting, "--qemu-arg=-plugin", "--qemu-arg",
                  plugin, "--", "arm-trace-all.sh", c->etm_mode,
                  "arm-random-programs", c->seed, c->rounds);
    g_auto(GStrv) etms = g_strsplit(ran->out, "\n", -1);
    g_autoptr(GMappedFile) file = g_mapped_file_new("trace.bin", false, NULL);
    g_autoptr(GBytes) trace = NULL;
    Totals totals = {0};

    ASSERT_STATUS(ran, 0);
    g_assert_cmpuint(g_strv_length(etms), ==, CPUS + 1);
    trace = g_mapped_file_get_bytes(file);
    for (unsigned cpu = 0; cpu < CPUS; cpu++) {
        g_autoptr(GBytes) log = oracle_take(cpu, "log");
        g_autoptr(GArray) instructions = oracle_instructions(log, true);

        oracle_follow(cpu, instructions,
                      (Decoder){.registers = parse_registers(etms[cpu])}, trace,
                      &totals);
    }
    oracle_check_coverage(&totals, c->least_instructions);
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_add_data_func(cases[i].name, &cases[i], test_oracle);
    }
    return g_test_run();
}
