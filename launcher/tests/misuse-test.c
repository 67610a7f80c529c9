/*
 * What the user hears when a guest misuses a device, and when it does not.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tests/drive.h"

/* A thousand writes of a reserved bit to IA32_PERF_GLOBAL_CTRL. */
static const char bad_msr[] =
    "import os\n"
    "msr = os.open('/dev/cpu/0/msr', os.O_WRONLY)\n"
    "for _ in range(1000):\n"
    "    try: os.pwrite(msr, (1 << 9).to_bytes(8, 'little'), 0x38f)\n"
    "    except OSError: continue\n"
    "    exit(1)\n";

/* Behind the driver's back, change the ID of an ETM that it has started. */
static const char busy_etm[] =
    "import mmap, os\n"
    "def put(name, text):\n"
    "    with open('/sys/bus/coresight/devices/' + name, 'w') as file:\n"
    "        file.write(text)\n"
    "put('tmc_etr0/enable_sink', '1')\n"
    "put('etm0/enable_source', '1')\n"
    "memory = os.open('/dev/mem', os.O_RDWR | os.O_SYNC)\n"
    "etm = memoryview(mmap.mmap(memory, 4096, offset=0xb000000)).cast('I')\n"
    "etm[0x40 // 4] = 0x33\n"
    "exit(etm[0x40 // 4] == 0x33)\n";

#define BUSY_ETM_LINE                                                        \
    "perfboard: coresight: etm0: TRCTRACEIDR: written while the ETM is not " \
    "idle; ignored\n"

static void test_icelake(void)
{
    g_autoptr(Ran) ran = PERFBOARD("run", "python3", "-c", bad_msr);

    ASSERT_STATUS(ran, 0);
    g_assert_cmpstr(ran->err, ==,
                    "perfboard: icelake-pmu: CPU 0: MSR 0x38f "
                    "(IA32_PERF_GLOBAL_CTRL) has reserved bits; #GP for "
                    "writing 0x200 (occurrence 1)\n"
                    "perfboard: icelake-pmu: CPU 0: MSR 0x38f "
                    "(IA32_PERF_GLOBAL_CTRL) has reserved bits; #GP for "
                    "writing 0x200 (occurrence 256)\n");
}

static void test_coresight(void)
{
    g_autoptr(Ran) ran = RUN("python3", "-c", busy_etm);

    ASSERT_STATUS(ran, 0);
    g_assert_cmpstr(ran->err, ==, BUSY_ETM_LINE);
}

static void test_catalogue(void)
{
    g_autoptr(Ran) ran = NULL;

    write_file("etm.py", busy_etm);
    write_file("tests.ini", "[accident]\ncommand=python3 etm.py\n"
                            "[clean]\ncommand=true\n"
                            "[purpose]\ncommand=python3 etm.py\nmisuse=true\n");
    ran = PERFBOARD("test", QUICK_BOARD, "--jobs=1", "--catalogue=tests.ini");
    ASSERT_MATCH(ran->out, "^# " BUSY_ETM_LINE "# the guest misused a device\n"
                           "not ok 1 .*accident\n"
                           "ok 2 .*clean\n"
                           "ok 3 .*purpose\n");
}

/*
 * The in-order model lacks events that perf has names for. The script's event
 * is not on the command line, so it gets perf's name.
 */
static void test_unmodelled_events(void)
{
    static const char command[] =
        "perf stat -o /dev/null -e UOPS_EXECUTED.THREAD:u,r0403,instructions "
        "-e cpu/event=0x07,umask=0x2/,ocr.demand_data_rd.l3_hit.snoop_hitm "
        "-e ocr.demand_data_rd.l3_hit.any sh script;"
        "perf stat -o /dev/null -ae uncore_clock/clockticks/ true";
    g_autoptr(Ran) x86 = NULL;
    g_autoptr(Ran) arm = RUN("--set=in-order=on", "perf", "stat", "-o",
                             "/dev/null", "-e", "l1d_cache_wb,r15", "true");

    write_file("script", "perf stat -o /dev/null -e baclears.any true");
    x86 = PERFBOARD("run", "--set=hypervisor=off", "--set=in-order=on", "sh",
                    "-c", command);
    g_assert_cmpstr(x86->err, ==,
                    "perfboard: icelake-pmu: the uncore is not modelled and "
                    "counts 0\n"
                    "perfboard: not modelled, so counted as 0: "
                    "UOPS_EXECUTED.THREAD, r0403, cpu/event=0x07,umask=0x2/, "
                    "ocr.demand_data_rd.l3_hit.snoop_hitm, baclears.any\n");
    g_assert_cmpstr(arm->err, ==,
                    "perfboard: not modelled, so counted as 0: l1d_cache_wb, "
                    "r15\n");
}

/* The sleep gives every event a turn. */
static void test_topdown_is_modelled(void)
{
    g_autoptr(Ran) ran =
        PERFBOARD("run", "--", "perf", "stat", "-a", "-o", "/dev/stdout", "-M",
                  "TopdownL1,TopdownL2,TopdownL3,TopdownL4", "sleep", "2");

    ASSERT_STATUS(ran, 0);
    ASSERT_MATCH(ran->out, "tma_contested_accesses");
    g_assert_cmpstr(ran->err, ==, "");
}

typedef struct Traced {
    const char *board, *pattern, *event;
    const char *lines[6];
} Traced;

/* Trace events show each kind of access, and are not taken for errors. */
static void test_trace_events(const void *data)
{
    const Traced *traced = data;
    g_autofree char *catalogue = g_strconcat(
        "[record]\ncommand=perf record -e ", traced->event, " true\n", NULL);
    g_autoptr(Ran) ran = NULL;

    write_file("tests.ini", catalogue);
    ran = PERFBOARD("test", "--board", traced->board, "--cpus=1", "--verbose",
                    "--catalogue=tests.ini", "--qemu-arg=-d", "--qemu-arg",
                    traced->pattern);
    ASSERT_STATUS(ran, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(traced->lines) && traced->lines[i];
         i++) {
        ASSERT_MATCH(ran->out, traced->lines[i]);
    }
}

int main(int argc, char **argv)
{
    static const Traced icelake = {
        "icelake",
        "guest_errors,trace:icelake_pmu_*",
        "instructions:upp -c 10007",
        {"rdmsr CPU 0 MSR 0x345 ", "wrmsr CPU 0 MSR 0x3f1 ", "rdpmc CPU 0 ",
         "debug_store CPU 0 "},
    };
    static const Traced coresight = {
        "coresight",
        "guest_errors,trace:coresight_*,trace:pmuv3_*",
        "cs_etm//u,instructions",
        {"coresight_read tmc_etr0 offset 0x018 ",
         "coresight_write etm0 offset 0x004 value 0x00000001",
         "coresight_trfcr_write CPU 0 TRFCR_EL1 ", "pmuv3_read CPU 0 PMCR_EL0 ",
         "pmuv3_write CPU 0 PMEVTYPER0_EL0 ", "pmuv3_write CPU 0 MDCR_EL2 "},
    };

    drive_init(&argc, &argv);
    g_test_add_func("/misuse/icelake", test_icelake);
    g_test_add_func("/misuse/coresight", test_coresight);
    g_test_add_func("/misuse/catalogue", test_catalogue);
    g_test_add_func("/unmodelled-events", test_unmodelled_events);
    g_test_add_func("/topdown-is-modelled", test_topdown_is_modelled);
    g_test_add_data_func("/trace/icelake", &icelake, test_trace_events);
    g_test_add_data_func("/trace/coresight", &coresight, test_trace_events);
    return g_test_run();
}
