/*
 * `perfboard exec` drops into a project, alone and under other tools.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib/gstdio.h>

#include "tests/drive.h"

/* Fails anywhere but in a guest, whose kernel has this parameter. */
#define IN_GUEST "sysctl.kernel.perf_event_paranoid=-1"
#define C_PROGRAM                                               \
    "#include <stdio.h>\n#include <string.h>\n"                 \
    "int main(void) {\n"                                        \
    "    char line[2048];\n"                                    \
    "    fgets(line, 2048, fopen(\"/proc/cmdline\", \"r\"));\n" \
    "    fputs(\"ran\", fopen(\"result\", \"w\"));\n"           \
    "    return !strstr(line, \"" IN_GUEST "\");\n"             \
    "}\n"

static char *top;

static void enter(const char *name)
{
    g_autofree char *path = g_build_filename(top, name, NULL);

    g_assert_no_errno(g_mkdir_with_parents(path, 0777));
    g_assert_no_errno(chdir(path));
}

static void test_environment(void)
{
    enter("environment");
    ran_free(SCRIPT("mkdir ../tools; printf '#!/bin/sh\\nenv -u _ -u SHLVL -0' "
                    ">../tools/mine\n"
                    "chmod +x ../tools/mine\n"
                    "export PATH=$PWD/../tools:$PATH ODD=$'a b\\n\\xff=\"'\n"
                    "cmp <(mine | sort -z) <(perfboard exec mine | sort -z)\n"
                    "perfboard exec --env ODD=other sh -c '[ $ODD = other ] &&"
                    "    cat /etc/os-release' | cmp - /etc/os-release\n"
                    "perfboard exec perf --version | grep ' 7\\.3'"));
}

static void test_writes(const void *board)
{
    enter(board);
    ran_free(SCRIPT(
        "export PERFBOARD_CACHE=${PERFBOARD_CACHE:-$HOME/.cache/perfboard}\n"
        "export HOME=$PWD/home project=\"$PWD/a, project\"\n"
        "mkdir -p home \"$project/deep/er\" plain\n"
        "git init -q \"$project\"; echo kept >home/file\n"
        "cd \"$project/deep/er\"\n"
        "perfboard exec --board $1 sh -ec '[ \"$PWD\" = \"$project/deep/er\" "
        "]\n"
        "    cp ~/file ../../copy; echo changed >~/file; touch ~/new\n"
        "    grep changed ~/file'\n"
        "grep kept ../../copy; grep kept ~/file; [[ ! -e ~/new ]]\n"
        "cd ~/../plain\n"
        "perfboard exec --board $1 touch inside ../outside\n"
        "[[ -e inside && ! -e ../outside ]]",
        board));
}

static void test_cargo(void)
{
    g_autoptr(Ran) ran = NULL;

    enter("cargo");
    write_file("Cargo.toml", "[package]\nname = 'a'\nversion = '0.1.0'\n"
                             "[lib]\npath = 'lib.rs'\ndoctest = false\n");
    write_file("lib.rs",
               "#[test] fn in_guest() {\n"
               "    assert!(std::env::var(\"CARGO_PKG_NAME\").is_ok());\n"
               "    assert!(std::fs::read_to_string(\"/proc/cmdline\")"
               ".unwrap().contains(\"" IN_GUEST "\"));\n}\n");
    ran = SCRIPT("CARGO_TARGET_DIR=../elsewhere cargo test --offline --config "
                 "\"target.'cfg(unix)'.runner='perfboard exec'\"");
    ASSERT_MATCH(ran->out, "^test result: ok. 1 passed");
}

/* The program is for Arm, and nothing but its header says so. */
static void test_cmake(void)
{
    g_autoptr(Ran) ran = NULL;

    enter("cmake");
    write_file("a.c", C_PROGRAM);
    write_file("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\n"
                                 "project(a C)\nenable_testing()\n"
                                 "add_executable(a a.c)\n"
                                 "add_test(NAME a COMMAND a)\n");
    ran = SCRIPT("cmake -B build -DCMAKE_SYSTEM_NAME=Linux"
                 " -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc"
                 " -DCMAKE_CROSSCOMPILING_EMULATOR='perfboard;exec'\n"
                 "cmake --build build; ctest --test-dir build -V\n"
                 "grep ran build/result");
    ASSERT_MATCH(ran->out, "^100% tests passed.* out of 1");
}

static void test_meson(void)
{
    g_autoptr(Ran) ran = NULL;

    enter("meson");
    write_file("a.c", C_PROGRAM);
    write_file("meson.build",
               "project('a', 'c')\n"
               "test('a', executable('a', 'a.c'), timeout: 300)\n");
    ran = SCRIPT("git init -q; meson setup build\n"
                 "meson test -C build --wrapper 'perfboard exec'\n"
                 "grep ran build/result");
    ASSERT_MATCH(ran->out, "^Ok: +1");
}

static void test_pytest(void)
{
    g_autoptr(Ran) ran = NULL;

    enter("pytest");
    write_file("test_a.py",
               "import only_here\n"
               "def test_a(tmp_path):\n"
               "    assert '" IN_GUEST "' in open('/proc/cmdline').read()\n");
    ran = SCRIPT(
        "/usr/bin/python3 -m venv --system-site-packages --without-pip .venv\n"
        "touch \"$(echo .venv/lib/*/site-packages)/only_here.py\"\n"
        "printf '#!%s\\nimport pytest\\nexit(pytest.main())\\n' "
        "\"$PWD/.venv/bin/python\" >.venv/bin/pytest\n"
        "chmod +x .venv/bin/pytest; . .venv/bin/activate\n"
        "perfboard exec pytest -q");
    ASSERT_MATCH(ran->out, "^1 passed");
}

static void test_way_out(void)
{
    static const char *const commands[][3] = {
        {"cmake"},
        {"sh", "-c", "cmake"},
        {"./needs-glib"},
        {"perf", "stat", "cmake"},
    };

    enter("way-out");
    ran_free(SCRIPT("echo 'int main(void) {}' | cc -xc - -o needs-glib "
                    "-Wl,--no-as-needed -ljson-glib-1.0"));
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(Ran) ran = PERFBOARD("run", "--", commands[i][0],
                                       commands[i][1], commands[i][2]);

        g_assert_cmpint(ran->status, !=, 0);
        ASSERT_MATCH(ran->err,
                     "\\A(.*\n)?perfboard: .*`perfboard exec`.*\n\\z");
    }
    ran_free(SCRIPT("perfboard exec ./needs-glib"));
}

/* Run the manual's steps, as far as they are not GitHub's own, on each shard.
 */
static void test_ci_recipe(void)
{
    g_autofree char *manual = source_file("docs/testing.md");

    enter("recipe");
    write_file("manual", manual);
    write_file("Makefile", "my-profiler:\n");
    write_file("my-profiler.c", C_PROGRAM);
    ran_free(
        SCRIPT("sed -n '/^```ini/,/^```$/{/```/!p}' manual >tests.ini\n"
               "sed -n '/- run: make/,/^```$/{/```/d; s/^ *- run: |\\?//; p}' "
               "manual >steps\n"
               "run() { sed \"s/\\${{ matrix.shard }}/$1/\" steps >job; bash "
               "-e job; }\n"
               "make; perfboard exec --deterministic perf stat -x, -o base "
               "-e instructions:u ./my-profiler --self-test\n"
               "count=$(awk -F, '/instructions/ { print $1 }' base)\n"
               "echo $((count * 11 / 10)) >instructions.max\n"
               "run 1; grep -c '<testcase' report.xml; run 2\n"
               "echo $((count * 9 / 10)) >instructions.max\n"
               "if run 2; then exit 1; fi"));
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    top = g_get_current_dir();
    g_test_add_func("/environment", test_environment);
    g_test_add_data_func("/writes/icelake", "icelake", test_writes);
    g_test_add_data_func("/writes/coresight", "coresight", test_writes);
    g_test_add_func("/wrapper/cargo", test_cargo);
    g_test_add_func("/wrapper/cmake", test_cmake);
    g_test_add_func("/wrapper/meson", test_meson);
    g_test_add_func("/wrapper/pytest", test_pytest);
    g_test_add_func("/way-out", test_way_out);
    g_test_add_func("/ci-recipe", test_ci_recipe);
    return g_test_run();
}
