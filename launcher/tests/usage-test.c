/*
 * Wrong usage, board files and QEMU's command line. No guest boots.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib/gstdio.h>

#include "tests/drive.h"

#define SMALL_BOARD "[board]\narch=aarch64\nmachine=virt\ncpu=neoverse-n1\n"

typedef struct Refusal {
    const char *name;
    const char *arguments; /* as a shell would split them */
    const char *message;
} Refusal;

static const Refusal refusals[] = {
    {"nothing", "", "name a subcommand"},
    {"subcommand", "rum", "did you mean 'run'"},
    {"option", "run --kernle=stock -- true", "did you mean '--kernel'"},
    {"option-value", "run --board", "--board"},
    {"no-command", "run --", "name a command"},
    {"board", "run --board icelak -- true", "did you mean 'icelake'"},
    {"board-far", "boards pentium", "choose from alderlake, .*icelake"},
    {"board-newline", "boards 'a\nb'", "'a\\\\x0ab'"},
    {"board-missing", "boards ./gone.board", "gone.board: No such file"},
    {"board-folder", "boards ./folder", "Is a directory"},
    {"board-endless", "boards /dev/zero", "the limit is 64 KiB"},
    {"board-binary", "boards ./binary.board", "not UTF-8"},
    {"board-key", "boards ./key.board", "'memroy'; did you mean 'memory'"},
    {"board-group", "boards ./group.board", "unknown group \\[bored\\]"},
    {"board-arch", "boards ./arch.board", "did you mean 'aarch64'"},
    {"board-lacks", "boards ./lacks.board", "add the key 'machine'"},
    {"board-device", "boards ./device.board", "\\[device nonesuch\\]"},
    {"board-property", "boards ./property.board", "did you mean 'topology'"},
    {"key", "run --set pmi-skit=1 -- true", "did you mean 'pmi-skid'"},
    {"key-no-value", "run --set pmi-skid -- true", "write KEY=VALUE"},
    {"value", "run --set pmi-skid=many -- true", "pmi-skid"},
    {"value-nearest", "run --board coresight --set topology=clustre -- true",
     "did you mean 'cluster'"},
    {"value-injection", "run --set pmi-skid=1,hypervisor=off -- true",
     "pmi-skid"},
    {"cpus-none", "run --cpus 0 -- true", "from 1 to 16"},
    {"cpus-many", "run --cpus 17 -- true", "from 1 to 16"},
    {"cpus-deterministic", "run --deterministic --cpus 2 -- true", "one CPU"},
    {"memory-small", "run --memory 1M -- true", "from 128M to 64G"},
    {"memory-large", "run --memory 65G -- true", "from 128M to 64G"},
    {"memory-option", "run --memory 1G,slots=2 -- true", "from 128M to 64G"},
    {"timeout", "run --timeout soon -- true", "--timeout is 'soon'"},
    {"env", "run --env NAME -- true", "write NAME=VALUE"},
    {"share", "run --share gone -- true", "'gone' as a shared folder"},
    {"root", "run --root text -- true", "Not a directory"},
    {"console", "run --console gone/log -- true", "cannot write the console"},
    {"package", "run --package=-oops -- true", "not the name of a Debian"},
    {"modules", "run --modules folder -- true", "no modules under kernel/"},
    {"perf", "run --perf text -- true", "text is not a perf"},
    {"perf-arch", "run --perf perf-aarch64.img -- true",
     "not built for x86_64"},
    {"exec-nothing", "exec --", "name a command, as in: perfboard exec"},
    {"forward", "run --forward 80:http -- true", "--forward .*'http'"},
    {"net", "run --net --deterministic -- true",
     "network is not deterministic"},
    {"headers", "kernel --headers --tree .", "--headers is for the default"},
    {"kernel-name", "run --kernel stok -- true", "did you mean 'stock'"},
    {"kernel-missing", "run --kernel ./gone -- true", "No such file"},
    {"kernel-text", "run --kernel text -- true", "text is not a kernel"},
    {"kernel-folder", "run --kernel folder -- true", "holds no arch/x86"},
    {"kernel-arch", "run --kernel Image -- true",
     "for aarch64, .* try --board coresight"},
    {"tree", "kernel --tree folder", "not the top of a Linux source tree"},
    {"no-tree", "perf", "--tree DIR"},
    {"truth", "run --board plain.board --trace-truth out -- true",
     "try --board coresight"},
    {"truth-without-pt", "run --set pt=off --trace-truth out -- true",
     "need pt=on"},
    {"dot", "boards icelake --dot", "no trace topology"},
    {"own-qemu", "run --qemu folder -- true",
     "cannot run 'folder/qemu-system-x86_64'"},
    {"qemu", "run --qemu-arg -nonesuch -- true", "QEMU refused: -nonesuch"},
    {"pattern", "test system nonesuch", "no test matches 'nonesuch'"},
    {"shard", "test --shard 3/2", "from 1 to 2"},
    {"no-test", "test --catalogue slow.ini", "no test to run"},
    {"own-qemu-keys", "run --qemu ./old-qemu --set pmi-skid=1 -- true",
     "did you mean 'pmi-slide'"},
    {"own-qemu-mute", "run --qemu /bin/true --set pmi-skid=1 -- true",
     "gave no answer over QMP"},
    {"board-base", "boards ./base.board", "did you mean 'coresight'"},
    {"junit", "test --junit gone/report system", "cannot write gone/report"},
    {"catalogue-twice", "test --catalogue twice.ini",
     "two tests named \\[a\\]"},
    {"catalogue-board", "test --catalogue board.ini",
     "board of test a: 'Icelake'; did you mean 'icelake'"},
    {"catalogue-kernel", "test --catalogue kernel.ini",
     "kernel of test a: 'patchd'; did you mean 'patched'"},
    {"catalogue-operator", "test --catalogue operator.ini", "'&&' cannot work"},
};

static void make_inputs(void)
{
    g_autofree char *image = built("kernel-aarch64-patched");
    g_autofree char *perf = built("perf-aarch64.img");

    g_assert_no_errno(g_mkdir("folder", 0777));
    g_assert_no_errno(symlink(image, "Image"));
    g_assert_no_errno(symlink(perf, "perf-aarch64.img"));
    write_file("text", "This is no program.\n");
    write_file("binary.board", "\xff\xfe[");
    write_file("plain.board", "[board]\narch=x86_64\nmachine=q35\ncpu=max\n");
    write_file("key.board", SMALL_BOARD "memroy=1G\n");
    write_file("group.board", SMALL_BOARD "[bored]\n");
    write_file("arch.board", SMALL_BOARD "arch=aarch46\n");
    write_file("base.board", "[board]\nbase=coresigt\n");
    write_file("lacks.board", "[board]\narch=aarch64\n");
    write_file("device.board", SMALL_BOARD "[device nonesuch]\n");
    write_file("property.board", SMALL_BOARD "[device coresight]\ntopolgy=1\n");
    write_file("twice.ini", "[a]\ncommand=true\n[a]\ncommand=false\n");
    write_file("slow.ini", "[a]\ncommand=true\nslow=true\n");
    write_file("board.ini", "[a]\ncommand=true\nboards=Icelake\n");
    write_file("kernel.ini", "[a]\ncommand=true\nkernels=stock;patchd\n");
    write_file("operator.ini", "[a]\ncommand=echo '|' \";\" \\> && false\n");
    write_file("old-qemu",
               "#!/bin/sh\necho '{\"id\": \"question\", \"return\": "
               "[{\"name\": \"pmi-slide\", \"type\": \"uint32\"}]}'\n");
    g_assert_no_errno(g_chmod("old-qemu", 0755));
}

static void test_refusal(const void *data)
{
    const Refusal *refusal = data;
    g_autofree char *line = g_strconcat("perfboard ", refusal->arguments, NULL);
    g_autoptr(Ran) ran = NULL;
    g_auto(GStrv) argv = NULL;

    g_assert_true(g_shell_parse_argv(line, NULL, &argv, NULL));
    g_free(argv[0]);
    argv[0] = built("perfboard");
    ran = drive_finish(drive_start((const char **)argv), NULL);
    ASSERT_STATUS(ran, 125);
    ASSERT_MATCH(ran->err, refusal->message);
    ASSERT_MATCH(ran->err, "\\Aperfboard: .*\\n\\z");
    g_assert_cmpstr(ran->out, ==, "");
}

static void test_long_append(void)
{
    g_autofree char *append = g_strnfill(2048, 'x');
    g_autoptr(Ran) ran = PERFBOARD("run", "--append", append, "--", "true");

    ASSERT_STATUS(ran, 125);
    ASSERT_MATCH(ran->err, "the limit is 2047");
}

static void test_bisect_aborts(void)
{
    g_autoptr(Ran) ran = PERFBOARD("run", "--nonesuch", "--bisect", "true");

    ASSERT_STATUS(ran, 255);
}

static void test_board_as_saved(void)
{
    g_autoptr(Ran) clean = NULL, saved = NULL;

    write_file("clean.board", SMALL_BOARD "cpus=4\nmemory=512M\nappend=a b\n"
                                          "[device coresight]\n"
                                          "topology=cluster\n");
    write_file("saved.board",
               "\xef\xbb\xbf# Mine\r\n\r\n  [ board ]  # first\r\n"
               "; a note\r\narch = aarch64 \r\n\tmachine\t=\tvirt\r\n"
               "cpu=neoverse-n1\r\ncpus=4 # of 16\r\nmemory=0.5 GiB\r\n"
               "append=\"a b\"\r\n\r\n[device  coresight]\r\n"
               "topology = cluster  ");
    clean = PERFBOARD("run", "--dry-run", "--board", "clean.board", "true");
    saved = PERFBOARD("run", "--dry-run", "--board", "saved.board", "true");
    ASSERT_STATUS(saved, 0);
    ASSERT_MATCH(clean->out,
                 " -smp 4 -m 512M -device coresight,topology=cluster "
                 ".* a b' ");
    g_assert_cmpstr(saved->out, ==, clean->out);
}

/* The base's keys stay unless the file has them too. Its devices come first. */
static void test_board_base(void)
{
    g_autoptr(Ran) ran = NULL;

    write_file("mine.board",
               "[board]\nbase=coresight-cluster\ncpus=4\n"
               "[device virtio-rng]\n[device pmuv3]\nl2-size=2M\n");
    ran = PERFBOARD("run", "--dry-run", "--board", "mine.board", "true");
    ASSERT_MATCH(ran->out, " -machine virt-10.0,.* -smp 4 -m 1024M "
                           "-device coresight,topology=cluster "
                           "-device pmuv3,l2-size=2M -device virtio-rng -L ");
}

static void test_catalogue_as_saved(void)
{
    g_autoptr(Ran) ran = NULL;

    write_file("saved.ini",
               "\xef\xbb\xbf; Mine\r\n  [ one ]  # first\r\n"
               "\tcommand = true # a > b\r\nboards = icelake # x86\r\n"
               "[two]\rcommand=true\rboards=\"icelake, coresight\"\r"
               "[three # of 4]\ncommand=true\ntimeout=5 ; s\n"
               "boards=icelake ; coresight ; but no other\n"
               "[four]\ncommand=true\nboards=none");
    ran = PERFBOARD("test", "--list", "--catalogue=saved.ini");
    g_assert_cmpstr(ran->err, ==, "");
    g_assert_cmpstr(ran->out, ==,
                    "coresight/two\ncoresight/three # of 4\n"
                    "icelake/one\nicelake/two\nicelake/three # of 4\n");
}

static void test_kernel_parameters_in_manual(void)
{
    g_autofree char *page = source_file("docs/command-line.md");
    g_autoptr(Ran) ran = PERFBOARD("run", "--dry-run", "true");
    g_auto(GStrv) parts = g_strsplit(strstr(ran->out, " -append "), "'", 3);
    g_auto(GStrv) parameters = g_strsplit(parts[1], " ", -1);

    for (char **parameter = parameters; *parameter; parameter++) {
        g_autofree char *quoted = g_strconcat("\\Q`", *parameter, "`\\E", NULL);

        ASSERT_MATCH(page, quoted);
    }
}

/* By its path, one of our boards is checked as strictly as a user's. */
static void test_our_boards(void)
{
    g_autoptr(Ran) list = PERFBOARD("boards");
    g_auto(GStrv) lines = g_strsplit(g_strchomp(list->out), "\n", -1);

    g_assert_cmpuint(g_strv_length(lines), ==, 8);
    ASSERT_MATCH(list->err, "Board +Guest +Cores");
    ASSERT_MATCH(list->out, "alderlake +x86_64 +Golden Cove, Gracemont +PEBS");
    ASSERT_MATCH(list->out, "armv9-etr .* SPE +BRBE .* ETE, shared ETR");
    for (char **line = lines; *line; line++) {
        g_autofree char *name = g_strdup_printf(
            "boards/%.*s.board", (int)strcspn(*line, " "), *line);
        g_autofree char *path = built(name);
        g_autoptr(Ran) ran = PERFBOARD("boards", path);

        ASSERT_STATUS(ran, 0);
        ASSERT_MATCH(ran->out, "(?i) exact +inst");
        ASSERT_MATCH(ran->out, "(?i) modelled +\\S*cycles");
    }
}

static void test_repeats(void)
{
    g_autoptr(Ran) all = PERFBOARD("test", "--list");
    g_autoptr(Ran) slow = PERFBOARD("test", "--list", "--slow");
    g_autoptr(Ran) one = PERFBOARD("test", "--list", "--board=alderlake");

    ASSERT_MATCH(all->out, "icelake/txn-remove/one_read");
    ASSERT_MATCH(all->out, "alderlake/hybrid/");
    g_assert_null(strstr(all->out, "alderlake/txn-remove/one_read"));
    ASSERT_MATCH(slow->out, "alderlake/txn-remove/one_read");
    ASSERT_MATCH(one->out, "alderlake/txn-remove/one_read");
}

static void test_topology(void)
{
    g_autoptr(Ran) text =
        PERFBOARD("boards", "coresight-percpu", "--cpus", "3");
    g_autoptr(Ran) dot =
        PERFBOARD("boards", "coresight-percpu", "--cpus", "3", "--dot");

    ASSERT_MATCH(text->out, "tmc_etr2");
    g_assert_null(strstr(text->out, "tmc_etr3"));
    ASSERT_MATCH(dot->out, "(?s)\\Adigraph .*etm2\"? -> .*}\\n\\z");
}

/* The manual and the completions must know each option that --help lists. */
static void test_help(const void *subcommand)
{
    g_autofree char *page = source_file("docs/perfboard.1");
    g_autofree char *guide = source_file("docs/command-line.md");
    g_autoptr(GRegex) option =
        g_regex_new("^  (--[a-z-]+)", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(Ran) help = PERFBOARD(subcommand, "--help");
    g_autoptr(GString) manual = g_string_new(page);
    g_autoptr(GMatchInfo) match = NULL;

    ASSERT_STATUS(help, 0);
    ASSERT_MATCH(help->out, "^Examples?:\\n  .*perfboard ");
    g_string_replace(manual, "\\-", "-", 0);
    g_assert_true(g_regex_match(option, help->out, 0, &match));
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);

        ASSERT_MATCH(manual->str, name);
        ASSERT_MATCH(guide, name);
    }
}

static void test_completion(void)
{
    g_autoptr(Ran) ran = DRIVE(
        "bash", "-c",
        ". \"$PERFBOARD_SOURCE/launcher/cli/completion.bash\"\n"
        "try() { COMP_WORDS=(\"$0\" \"$@\") COMP_CWORD=$#\n"
        "    _perfboard \"$0\" \"${!#}\" \"${COMP_WORDS[-2]}\"\n"
        "    echo \"${COMPREPLY[*]}\"; }\n"
        "try sh; try run --det; try run --board ice; try test --kernel sto",
        launcher_path());

    g_assert_cmpstr(ran->out, ==, "shell\n--deterministic\nicelake\nstock\n");
}

static void test_version(void)
{
    g_autoptr(Ran) ran = PERFBOARD("--version");

    ASSERT_MATCH(
        ran->out,
        "^perfboard [0-9.]+\\nQEMU 10\\.0\\.\\d+\\nLinux and perf 7\\.3");
}

int main(int argc, char **argv)
{
    static const char *const subcommands[] = {
        "run", "exec", "shell", "test", "boards", "kernel", "perf"};

    drive_init(&argc, &argv);
    make_inputs();
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        g_autofree char *path = g_strconcat("/refuse/", refusals[i].name, NULL);

        g_test_add_data_func(path, &refusals[i], test_refusal);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++) {
        g_autofree char *path = g_strconcat("/help/", subcommands[i], NULL);

        g_test_add_data_func(path, subcommands[i], test_help);
    }
    g_test_add_func("/refuse/long-append", test_long_append);
    g_test_add_func("/bisect/aborts", test_bisect_aborts);
    g_test_add_func("/board/as-saved", test_board_as_saved);
    g_test_add_func("/catalogue/as-saved", test_catalogue_as_saved);
    g_test_add_func("/manual/kernel-parameters",
                    test_kernel_parameters_in_manual);
    g_test_add_func("/board/base", test_board_base);
    g_test_add_func("/board/ours", test_our_boards);
    g_test_add_func("/board/topology", test_topology);
    g_test_add_func("/board/repeats", test_repeats);
    g_test_add_func("/completion", test_completion);
    g_test_add_func("/version", test_version);
    return g_test_run();
}
