/*
 * `perfboard test`, on catalogues whose every result is known.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tests/drive.h"

#define TEST(...) \
    PERFBOARD("test", QUICK_BOARD, "--catalogue", "tests.ini", __VA_ARGS__)
#define ODD_NAME "a<b>&\"c\" 'd' # SKIP \xc3\xa9"

static const char catalogue[] =
    "[first/pass]\ncommand=true\n"
    "[fail]\ncommand=sh -c 'echo \"ok 9 forged\"; printf \"\\033]]>\\377\"; "
    "exit 3'\n"
    "[warn]\n"
    "command=sh -c 'echo WARNING >/sys/kernel/debug/provoke-crash/DIRECT'\n"
    "[after/warn]\ncommand=true\n"
    "[panic]\ncommand=sh -c 'echo c >/proc/sysrq-trigger'\n"
    "[after/panic]\ncommand=true\n"
    "[hang]\ncommand=sleep 1000\ntimeout=1\n"
    "[after/hang]\ncommand=true\n"
    "[skip/reason]\ncommand=sh -c 'echo \"# SKIP no moon\"; exit 4'\n"
    "[skip/silent]\ncommand=sh -c 'exit 4'\n"
    "[" ODD_NAME "]\ncommand=true\n"
    "[slow/one]\ncommand=true\nslow=true\n"
    "[x86/only]\ncommand=true\nboards=icelake\n"
    "[needs/fails]\ncommand=sh -c 'echo overcommitted; false'\nslow=true\n"
    "needs=pin-ctx\nfails-with=overcommit\n"
    "[needs/passes]\ncommand=true\nslow=true\nneeds=pin-ctx\nfails-with=.\n"
    "[needs/otherwise]\ncommand=false\nslow=true\n"
    "needs=pin-ctx\nfails-with=overcommit\n"
    "[symptoms]\ncommand=sh -c 'echo second; false'\nslow=true\n"
    "needs=pin-ctx;txn-remove\nfails-with-pin-ctx=first\nfails-with=second\n"
    "[perf-fix]\ncommand=sh -c 'echo nan; false'\nslow=true\n"
    "needs=tool-events\nfails-with=nan\n"
    "[untestable]\ncommand=sh -c 'exit 125'\nslow=true\n"
    "[flaky]\ncommand=mkdir /tmp/once\nslow=true\n"
    "[own-machine]\ncommand=sh -c 'test $(nproc) = 3 && grep -w x=y "
    "/proc/cmdline'\n"
    "cpus=3\nappend=x=y\nslow=true\n";

static void assert_xpath(const char *expression, const char *expected)
{
    g_autoptr(Ran) ran = DRIVE("xmllint", "--xpath", expression, "report.xml");

    ASSERT_STATUS(ran, 0);
    g_assert_cmpstr(g_strchomp(ran->out), ==, expected);
}

static void test_whole_run(void)
{
    g_autoptr(Ran) ran = TEST("--jobs=1", "--junit=report.xml");
    g_autoptr(GRegex) comments =
        g_regex_new("^#.*\\n", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *results =
        g_regex_replace_literal(comments, ran->out, -1, 0, "", 0, NULL);

    ASSERT_STATUS(ran, 1);
    g_assert_cmpstr(results, ==,
                    "KTAP version 1\n1..11\n"
                    "ok 1 coresight/first/pass\n"
                    "not ok 2 coresight/fail\n"
                    "not ok 3 coresight/warn\n"
                    "ok 4 coresight/after/warn\n"
                    "not ok 5 coresight/panic\n"
                    "ok 6 coresight/after/panic\n"
                    "not ok 7 coresight/hang\n"
                    "ok 8 coresight/after/hang\n"
                    "ok 9 coresight/skip/reason # SKIP no moon\n"
                    "not ok 10 coresight/skip/silent\n"
                    "ok 11 coresight/a<b>&\"c\" 'd' \\# SKIP \xc3\xa9\n");
    ASSERT_MATCH(ran->out, "^# WARNING: .*lkdtm");
    ASSERT_MATCH(ran->out, "^# timed out after 1 s");
    ASSERT_MATCH(ran->out, "^# Totals: pass:5 fail:5 xfail:0 skip:1$");
    assert_xpath("string(//testcase[11]/@name)", ODD_NAME);
    assert_xpath("count(//testcase/failure)", "5");
    assert_xpath("string(//skipped/@message)", "no moon");
}

static void test_choosing(void)
{
    g_autoptr(Ran) words = TEST("--list", "slow/", "after/*n*");
    g_autoptr(Ran) first = TEST("--list", "--shard=1/2", "after/");
    g_autoptr(Ran) second = TEST("--list", "--shard=2/2", "after/");
    g_autoptr(Ran) plain = TEST("--list"), slow = TEST("--list", "--slow");

    g_assert_cmpstr(words->out, ==,
                    "coresight/after/warn\ncoresight/after/panic\n"
                    "coresight/after/hang\ncoresight/slow/one\n");
    g_assert_cmpstr(first->out, ==,
                    "coresight/after/warn\ncoresight/after/hang\n");
    g_assert_cmpstr(second->out, ==, "coresight/after/panic\n");
    g_assert_null(strstr(plain->out, "slow/one"));
    ASSERT_MATCH(slow->out, "slow/one");
    g_assert_null(strstr(slow->out, "x86/only"));
}

static void test_skips(void)
{
    g_autoptr(Ran) some = TEST("--jobs=1", "skip/reason", "first/");
    g_autoptr(Ran) allowed =
        TEST("--jobs=1", "--allow-skips", "skip/reason", "first/");
    g_autoptr(Ran) all = TEST("--allow-skips", "skip/reason");

    ASSERT_STATUS(some, 1);
    ASSERT_STATUS(allowed, 0);
    ASSERT_STATUS(all, 1);
}

static void test_expected_failures(void)
{
    g_autofree char *image = built("kernel-aarch64-patched");
    g_autoptr(Ran) lacking = TEST("--jobs=1", "--like=stock", "needs/");
    g_autoptr(Ran) having = TEST("needs/fails");
    g_autoptr(Ran) unknown =
        TEST("--jobs=1", "--kernel", image, "needs/fails", "needs/passes");

    ASSERT_MATCH(lacking->out,
                 "^ok 1 .*fails # XFAIL the kernel lacks pin-ctx$");
    ASSERT_MATCH(lacking->out, "must fail without pin-ctx\\nnot ok 2 ");
    ASSERT_MATCH(lacking->out, "must fail with /overcommit/\\nnot ok 3 ");
    ASSERT_STATUS(having, 1);
    ASSERT_STATUS(unknown, 0);
    ASSERT_MATCH(unknown->out, "pass:1 fail:0 xfail:1");
}

static void test_own_symptoms(void)
{
    g_autoptr(Ran) first = TEST("--like=stock", "symptoms");
    g_autoptr(Ran) second = TEST("--like=without-txn-remove", "symptoms");

    ASSERT_MATCH(first->out, "must fail with /first/\\nnot ok 1 ");
    ASSERT_MATCH(second->out, "XFAIL the kernel lacks txn-remove");
}

/* The user's perf may lack a fix that our kernel's own perf has. */
static void test_own_perf(void)
{
    g_autofree char *image = built("perf-aarch64.img");
    g_autoptr(Ran) ours = TEST("perf-fix");
    g_autoptr(Ran) theirs = TEST("--perf", image, "perf-fix");

    ASSERT_STATUS(ours, 1);
    ASSERT_MATCH(theirs->out, "^ok 1 .* # XFAIL .* lacks tool-events$");
}

static void test_empty_shard(void)
{
    g_autoptr(Ran) ran = TEST("--shard=2/2", "--junit=report.xml", "first/");

    ASSERT_STATUS(ran, 0);
    ASSERT_MATCH(ran->out, "^1\\.\\.0$");
    assert_xpath("string(/testsuite/@tests)", "0");
}

static void test_qemu_fails(void)
{
    g_autoptr(Ran) ran =
        TEST("--qemu-arg=-nonesuch", "--junit=report.xml", "after/");

    ASSERT_STATUS(ran, 125);
    assert_xpath("starts-with(//failure/@message, 'QEMU refused')", "true");
    assert_xpath("count(//testcase/error)", "2");
}

static void test_repeat_and_machine(void)
{
    g_autoptr(Ran) ran = TEST("--repeat=2", "flaky", "own-machine");

    ASSERT_MATCH(ran->out, "File exists\\n.*\\nnot ok \\d coresight/flaky$");
    ASSERT_MATCH(ran->out, "^ok \\d coresight/own-machine$");
}

static void test_bisect(void)
{
    g_autoptr(Ran) bad = TEST("--bisect", "coresight/warn");
    g_autoptr(Ran) no_boot =
        TEST("--bisect", "--append=rdinit=/nonesuch", "first/");
    g_autoptr(Ran) own = TEST("--bisect", "untestable");

    ASSERT_STATUS(own, 125);
    ASSERT_STATUS(bad, 1);
    ASSERT_STATUS(no_boot, 125);
}

static void test_boot_after_known_bug(void)
{
    g_autoptr(Ran) ran = NULL;

    write_file("bug.ini", "[bug]\ncommand=sh -c 'mkdir -v /tmp/harm; false'\n"
                          "needs=pin-ctx\nfails-with=harm\n"
                          "[next]\ncommand=mkdir /tmp/harm\n");
    ran = PERFBOARD("test", QUICK_BOARD, "--catalogue=bug.ini", "--jobs=1",
                    "--kernel=stock");
    ASSERT_STATUS(ran, 0);
    ASSERT_MATCH(ran->out, "^# Totals: pass:1 fail:0 xfail:1 ");
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    write_file("tests.ini", catalogue);
    g_test_add_func("/test/whole-run", test_whole_run);
    g_test_add_func("/test/choosing", test_choosing);
    g_test_add_func("/test/skips", test_skips);
    g_test_add_func("/test/expected-failures", test_expected_failures);
    if (g_test_slow()) {
        g_test_add_func("/stock/boot-after-known-bug",
                        test_boot_after_known_bug);
    }
    g_test_add_func("/test/own-symptoms", test_own_symptoms);
    g_test_add_func("/test/own-perf", test_own_perf);
    g_test_add_func("/test/empty-shard", test_empty_shard);
    g_test_add_func("/test/qemu-fails", test_qemu_fails);
    g_test_add_func("/test/repeat-and-machine", test_repeat_and_machine);
    g_test_add_func("/test/bisect", test_bisect);
    return g_test_run();
}
