/*
 * --trace-truth and perfboard-truth, as a user runs them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>

#include "tests/drive.h"

#define AGREE "[1-9][0-9]{4,} instructions and [0-9]+ exceptions agree"
#define TRUTH(...) DRIVE(truth_path, __VA_ARGS__)

static char *truth_path;

static void record_on(const char *board, const char *folder,
                      const char *setting, const char *script)
{
    g_autoptr(Ran) ran =
        PERFBOARD("run", "--board", board, "--set", setting, "--trace-truth",
                  folder, "--", "sh", "-ec", script);

    ASSERT_STATUS(ran, 0);
}

static void record(const char *folder, const char *setting, const char *script)
{
    record_on("coresight", folder, setting, script);
}

/* Several processes, the kernel, two sinks, filters and injected overflows. */
static void test_agrees(void)
{
    g_autoptr(Ran) ran = NULL;
    g_autofree char *truth = NULL;

    record("busy", "overflow-every=3000",
           "arm-trace-all.sh 0xc0 arm-random-programs 4 6\n"
           "taskset 1 perf record -o /tmp/a -e cs_etm/@tmc_etb0/u --per-thread "
           "  -- sh -c 'ls /; ls /'\n"
           "taskset 2 perf record -o /tmp/a -e cs_etm/autofdo,preset=1/u "
           "  --per-thread -- arm-workload ratio");
    ran = TRUTH("busy");
    ASSERT_STATUS(ran, 0);
    ASSERT_MATCH(ran->out, "cpu0: " AGREE "\ncpu0.1: " AGREE "\ncpu1: " AGREE);
    truth = read_file("busy/cpu0.truth");
    g_assert_nonnull(strstr(truth, "\nuntraced range "));
    g_assert_nonnull(strstr(truth, "\ncontext el=2 "));
}

/* Fills of TRBE lose kernel trace, which the truth must know. */
static void test_ete(void)
{
    g_autoptr(Ran) own = NULL;
    g_autoptr(Ran) lister = NULL;
    g_autoptr(Ran) listed = NULL;
    g_autoptr(Ran) shared = NULL;

    record_on("armv9", "trbe", "cpus=1",
              "perf record -o /tmp/a -m,64K -e cs_etm// --per-thread -- ls /");
    own = TRUTH("trbe");
    ASSERT_STATUS(own, 0);
    ASSERT_MATCH(own->out, "cpu0: " AGREE);
    lister = DRIVE("trc_pkt_lister", "-ss_dir", "trbe", "-decode_only",
                   "-logfile", "-logfilename", "ete.txt");
    ASSERT_STATUS(lister, 0);
    listed = TRUTH("trbe", "cpu0", "ete.txt");
    ASSERT_STATUS(listed, 0);
    g_assert_cmpstr(listed->out, ==, own->out);

    record_on("armv9", "etr", "trbe=off",
              "arm-trace-all.sh 0xc0 arm-random-programs 4 2");
    shared = TRUTH("etr");
    ASSERT_STATUS(shared, 0);
    ASSERT_MATCH(shared->out, "cpu0: " AGREE "\ncpu1: " AGREE);
}

/* A small recording, with perf's own decode of it in perf.txt. */
static void record_once(void)
{
    if (!g_file_test("small", G_FILE_TEST_EXISTS)) {
        record("small", "cpus=1",
               "perf record -o /tmp/a -e cs_etm//u --per-thread -- true\n"
               "perf script -i /tmp/a --itrace=i1i -F ip >perf.txt");
    }
}

static void test_perf_listing(void)
{
    g_autoptr(Ran) ran = NULL;

    record_once();
    ran = TRUTH("small", "cpu0", "perf.txt");
    ASSERT_STATUS(ran, 0);
    ASSERT_MATCH(ran->out, AGREE);
}

/* OpenCSD's own tool must be able to read the snapshot. */
static void test_lister(void)
{
    g_autoptr(Ran) lister = NULL;
    g_autoptr(Ran) ran = NULL;

    record_once();
    lister = DRIVE("trc_pkt_lister", "-ss_dir", "small", "-decode_only",
                   "-logfile", "-logfilename", "lister.txt");
    ASSERT_STATUS(lister, 0);
    ran = TRUTH("small", "cpu0", "lister.txt");
    ASSERT_STATUS(ran, 0);
    ASSERT_MATCH(ran->out, AGREE);
}

static void test_wrong_listing(void)
{
    g_autoptr(Ran) edit = NULL;
    g_autoptr(Ran) ran = NULL;

    record_once();
    edit = DRIVE("sed", "1001s/.*/1234/", "perf.txt");
    write_file("wrong.txt", edit->out);
    ran = TRUTH("small", "cpu0", "wrong.txt");
    ASSERT_STATUS(ran, 1);
    ASSERT_MATCH(ran->out, "after 1000 instructions\n"
                           "  truth: .*\\(cpu0.truth, line [0-9]+\\)\n"
                           "  decode: .* 0x1234 \\(wrong.txt, line 1001\\)");
}

static void test_damaged_trace(void)
{
    g_autoptr(Ran) damage = NULL;
    g_autoptr(Ran) ran = NULL;

    record_once();
    damage =
        DRIVE("sh", "-ec",
              "cp -r small damaged; dd if=/dev/zero of=damaged/tmc_etr0.bin "
              "bs=16 seek=100 count=4 conv=notrunc");
    ASSERT_STATUS(damage, 0);
    ran = TRUTH("damaged");
    ASSERT_STATUS(ran, 1);
    ASSERT_MATCH(ran->out,
                 "cpu0: the decode departs.*\n.*\n.*tmc_etr0.bin, byte");
}

/* A wrong context and a missing exception are departures too. */
static void test_own_notation(void)
{
    static const char *const listings[][2] = {
        {"range 10 14\nrange 14 20\nexception e 20\nrange 80 88\n", "agree"},
        {"context id=8\nrange 10 20\n", "0x10, with id=7.*\n.*with id=8"},
        {"range 10 20\nexception c 20\n", "exception 0xe.*\n.*exception 0xc"},
        {"range 10 20\n", "0x80 .*line 5.*\n.*the end of the trace"},
    };

    write_file("x.truth",
               "context el=0 id=7 vmid=0\nrange 10 20\n"
               "exception e 20\nuntraced range 70 80\nrange 80 88\n");
    for (size_t i = 0; i < G_N_ELEMENTS(listings); i++) {
        g_autoptr(Ran) ran = NULL;

        write_file("x.txt", listings[i][0]);
        ran = TRUTH(".", "x", "x.txt");
        ASSERT_STATUS(ran, i > 0);
        ASSERT_MATCH(ran->out, listings[i][1]);
    }
}

/* No one could walk 2^60 instructions, whatever address a range ends at. */
static void test_vast_range(void)
{
    g_autoptr(Ran) ran = NULL;

    write_file("vast.truth", "range 10 4000000000000010\n");
    write_file("vast.txt", "range 10 ffffffffffffffff\n");
    ran = TRUTH(".", "vast", "vast.txt");
    ASSERT_STATUS(ran, 1);
    ASSERT_MATCH(ran->out, "after 1152921504606846976 instructions\n"
                           "  truth:  the end of the trace");
}

/* The kernel, 32-bit and rewritten code, filters, a full buffer, overflows. */
static void test_pt_agrees(void)
{
    g_autoptr(Ran) ran = NULL;
    g_autofree char *truth = NULL;

    record_on("icelake", "busy-pt", "overflow-every=3000",
              "cd /tmp; record='perf record -qBN --no-bpf-event'\n"
              "$record -a -m ,64K -e intel_pt// x86-random-programs 3 2 2 2\n"
              "program=$(command -v pt-workload)\n"
              "taskset 1 $record -e intel_pt/cyc/u --per-thread --filter "
              "  \"filter outer @ $program, tracestop finish @ $program\" "
              "pt-workload 900\n"
              "$record -e intel_pt//u x86-random-programs 3 1 16 2\n"
              "pt-fixes");
    ran = TRUTH("busy-pt");
    ASSERT_STATUS(ran, 0);
    ASSERT_MATCH(ran->out, "cpu0: " AGREE "\ncpu1: " AGREE);
    truth = read_file("busy-pt/cpu0.truth");
    g_assert_nonnull(strstr(truth, "\nuntraced range "));
    g_assert_nonnull(strstr(truth, " width=4\n"));
}

/* Instructions differ in length, yet a listing cannot leave one out. */
static void test_pt_listing(void)
{
    g_autoptr(Ran) whole = NULL, gap = NULL, damaged = NULL;

    record_on("icelake", "small-pt", "cpus=1",
              "perf record -o /tmp/a -e intel_pt//u --per-thread -- true\n"
              "perf script -i /tmp/a --itrace=i1i -F ip >perf-pt.txt");
    whole = TRUTH("small-pt", "cpu0", "perf-pt.txt");
    ASSERT_STATUS(whole, 0);
    ASSERT_MATCH(whole->out, AGREE);

    /* The loader starts with a MOV and a CALL, and then pushes. */
    ran_free(SCRIPT("sed 4d perf-pt.txt >gap.txt\n"
                    "dd if=/dev/zero of=small-pt/cpu0.bin bs=64 seek=20 "
                    "count=4 conv=notrunc"));
    gap = TRUTH("small-pt", "cpu0", "gap.txt");
    ASSERT_STATUS(gap, 1);
    ASSERT_MATCH(gap->out, "after 3 instructions\n.*\n.*gap.txt, line 4");
    damaged = TRUTH("small-pt");
    ASSERT_STATUS(damaged, 1);
    ASSERT_MATCH(damaged->out,
                 "cpu0: the decode departs.*\n.*\n.*cpu0.bin, byte");
}

static void test_bad_folder(void)
{
    g_autoptr(Ran) ran = TRUTH("nowhere");

    ASSERT_STATUS(ran, 2);
    ASSERT_MATCH(ran->err, "^perfboard-truth: nowhere/trace.ini: .*\n$");
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    truth_path = built("perfboard-truth");
    g_test_add_func("/truth/agrees", test_agrees);
    g_test_add_func("/truth/ete", test_ete);
    g_test_add_func("/truth/perf-listing", test_perf_listing);
    g_test_add_func("/truth/lister", test_lister);
    g_test_add_func("/truth/wrong-listing", test_wrong_listing);
    g_test_add_func("/truth/damaged-trace", test_damaged_trace);
    g_test_add_func("/truth/own-notation", test_own_notation);
    g_test_add_func("/truth/vast-range", test_vast_range);
    g_test_add_func("/truth/pt-agrees", test_pt_agrees);
    g_test_add_func("/truth/pt-listing", test_pt_listing);
    g_test_add_func("/truth/bad-folder", test_bad_folder);
    return g_test_run();
}
