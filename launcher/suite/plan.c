/*
 * Choosing the tests of a run.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/suite/plan.h"

#include <stdlib.h>

#include "launcher/cli/home.h"
#include "launcher/cli/message.h"

#define MAX_SHARDS 1024

/* For boards= or kernels=, in a test that is kept out on purpose. */
#define NONE "none"

typedef struct Planner {
    const Options *options;
    GPtrArray *plan;
    bool *matched;          /* for each pattern */
    GHashTable *catalogues; /* by path */
} Planner;

static const char *kernel_given(const Options *options)
{
    return options->kernel ? options->kernel : DEFAULT_KERNEL;
}

/* A pattern with no wildcard may stand anywhere in the name. */
static bool matches(const char *pattern, const char *name)
{
    return strpbrk(pattern, "*?")
               ? g_pattern_match_simple(pattern, name) ||
                     g_pattern_match_simple(pattern, strchr(name, '/') + 1)
               : strstr(name, pattern) != NULL;
}

static bool is_chosen(Planner *planner, const Test *test, const char *name)
{
    const Options *options = planner->options;
    GStrv patterns = options->arguments;
    bool chosen =
        !*patterns && (!test->slow || options->slow) &&
        globs_admit(test->kernels,
                    options->like ? options->like : kernel_given(options));

    for (size_t i = 0; patterns[i]; i++) {
        if (matches(patterns[i], name)) {
            chosen = planner->matched[i] = true;
        }
    }
    return chosen;
}

static Trial *add_trial(Planner *planner, const Board *board, const Test *test,
                        const char *kernel)
{
    g_autofree char *settings = g_strjoinv(";", test->settings);
    bool controls = planner->options->controls;
    Trial *trial = g_new0(Trial, 1);

    trial->name = g_strconcat(board->name, "/", test->name,
                              controls ? "@" : NULL, kernel, NULL);
    trial->test = test;
    trial->board = board;
    trial->kernel = kernel;
    trial->machine_key =
        g_strjoin("\n", board->name, kernel, settings, test->append, NULL);
    g_ptr_array_add(planner->plan, trial);
    return trial;
}

static void add_with_controls(Planner *planner, const Board *board,
                              const Test *test)
{
    g_auto(GStrv) names = kernel_names();
    bool any = false;

    for (char **name = names; *name; name++) {
        g_auto(GStrv) lacks = kernel_lacks(*name);
        const char *change = test_misses(test, lacks);

        if (change && kernel_is_control(*name)) {
            add_trial(planner, board, test, g_strdup(*name))->lacks = change;
            any = true;
        }
    }
    if (any) {
        add_trial(planner, board, test, DEFAULT_KERNEL);
    }
}

static void add_with_kernel(Planner *planner, const Board *board,
                            const Test *test)
{
    const Options *options = planner->options;
    const char *kernel = kernel_given(options);
    g_auto(GStrv) names = kernel_names();
    bool unknown =
        !options->like && !g_strv_contains((const char **)names, kernel);
    g_auto(GStrv) lacks = kernel_lacks(options->like ? options->like
                                       : unknown     ? "stock"
                                                     : kernel);
    g_auto(GStrv) perf_fixes = kernel_perf_fixes();
    const char *fix = options->perf ? test_misses(test, perf_fixes) : NULL;
    Trial *trial = add_trial(planner, board, test, kernel);

    trial->lacks = fix ? fix : test_misses(test, lacks);
    trial->may_pass = unknown || fix;
}

/* The name by which tests choose this board. A user's board borrows one. */
static char *name_for_tests(const Board *board)
{
    g_autofree char *given = board_value(board, "tests");
    g_auto(GStrv) names = board_names();

    if (*given && !g_strv_contains((const char **)names, given)) {
        fatal_unknown("board for tests=", given, (const char **)names);
    }
    return g_strdup(*given ? given
                    : g_strv_contains((const char **)names, board->name)
                        ? board->name
                        : board->arch->default_board);
}

static bool is_known(const char *glob, char *const *names)
{
    bool any = g_str_equal(glob, NONE);

    for (; *names; names++) {
        any |= g_pattern_match_simple(glob, *names);
    }
    return any;
}

/* A name that nothing has would keep the test out of every run, unnoticed. */
static void check_names(const Test *test, const Options *options)
{
    g_auto(GStrv) boards = board_names();
    g_auto(GStrv) kernels = kernel_names();

    for (char **glob = test->boards; *glob; glob++) {
        if (!is_known(*glob, boards)) {
            fatal_unknown(g_strdup_printf("board of test %s:", test->name),
                          *glob, (const char **)boards);
        }
    }
    for (char **glob = test->kernels; *glob; glob++) {
        bool is_path = strchr(*glob, '/') ||
                       g_file_test(*glob, G_FILE_TEST_EXISTS) ||
                       g_pattern_match_simple(*glob, kernel_given(options));

        if (!is_known(*glob, kernels) && !is_path) {
            fatal_unknown(g_strdup_printf("kernel of test %s:", test->name),
                          *glob, (const char **)kernels);
        }
    }
    for (char **change = test->needs; *change; change++) {
        if (!kernel_may_lack(*change)) {
            say("test %s needs '%s', which none of our kernels lacks",
                test->name, *change);
        }
    }
}

/* Each is read once, however many boards use it. */
static const GPtrArray *catalogue_for(Planner *planner, const Board *board)
{
    const char *given = planner->options->catalogue, *arch = board->arch->name;
    char *path =
        given ? g_strdup(given) : home_product(arch, "tests-%s.ini", arch);
    const GPtrArray *tests = g_hash_table_lookup(planner->catalogues, path);

    if (!tests) {
        tests = catalogue_load(path);
        for (guint i = 0; i < tests->len; i++) {
            check_names(tests->pdata[i], planner->options);
        }
    }
    g_hash_table_insert(planner->catalogues, path, (void *)tests);
    return tests;
}

/* The default run leaves out what a board would only repeat of another's. */
static bool is_repeat(const Options *options, const Board *board,
                      const Test *test)
{
    g_autofree char *other = board_value(board, "repeats");

    return *other && !options->board && !options->slow &&
           !*options->arguments && globs_admit(test->boards, other);
}

static void add_board(Planner *planner, const char *given)
{
    const Options *options = planner->options;
    const Board *board = machine_board(options, given);
    g_autofree char *like = name_for_tests(board);
    const GPtrArray *tests = catalogue_for(planner, board);

    for (guint i = 0; i < tests->len; i++) {
        const Test *test = tests->pdata[i];
        g_autofree char *name = g_strconcat(board->name, "/", test->name, NULL);

        if (globs_admit(test->boards, like) &&
            !is_repeat(options, board, test) &&
            is_chosen(planner, test, name)) {
            (options->controls ? add_with_controls
                               : add_with_kernel)(planner, board, test);
        }
    }
}

/* A user's kernel image is for one architecture, so its boards are meant. */
static void add_all_boards(Planner *planner)
{
    const Arch *only = kernel_arch(planner->options->kernel);
    g_auto(GStrv) names = board_names();

    for (char **name = names; *name; name++) {
        if (!only || board_load(*name)->arch == only) {
            add_board(planner, *name);
        }
    }
}

static void keep_shard(GPtrArray *plan, const char *shard)
{
    g_auto(GStrv) parts = g_strsplit(shard, "/", 2);
    unsigned index, count, kept = 0;

    if (g_strv_length(parts) != 2) {
        fatal("--shard is '%s'; write I/N, as in 1/4", shard);
    }
    count = parse_number("the N of --shard", parts[1], 1, MAX_SHARDS);
    index = parse_number("the I of --shard", parts[0], 1, count);
    for (guint i = index - 1; i < plan->len; i += count) {
        plan->pdata[kept++] = plan->pdata[i];
    }
    g_ptr_array_set_size(plan, (int)kept);
}

static int by_machine(const void *a, const void *b)
{
    return strcmp((*(Trial *const *)a)->machine_key,
                  (*(Trial *const *)b)->machine_key);
}

GPtrArray *plan_make(const Options *options)
{
    GStrv patterns = options->arguments;
    g_autofree bool *matched = g_new0(bool, g_strv_length(patterns) + 1);
    g_autoptr(GHashTable) catalogues =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Planner planner = {options, g_ptr_array_new(), matched, catalogues};

    if (options->controls && (options->kernel || options->like)) {
        fatal("--controls chooses the kernels; leave out --kernel and --like");
    }
    if (options->board) {
        add_board(&planner, options->board);
    } else {
        add_all_boards(&planner);
    }
    for (size_t i = 0; patterns[i]; i++) {
        if (!matched[i]) {
            fatal("no test matches '%s'; --list --slow names them all",
                  patterns[i]);
        }
    }
    g_ptr_array_sort(planner.plan, by_machine);
    if (planner.plan->len == 0) {
        fatal("that leaves no test to run");
    }
    if (options->shard) {
        keep_shard(planner.plan, options->shard);
    }
    return planner.plan;
}

static const Machine *machine_for(const Trial *trial, const Options *options)
{
    Board *board = board_copy(trial->board);
    g_autofree char *before = board_value(board, "append");
    g_autofree char *append = g_strjoin(" ", before, trial->test->append, NULL);

    board_set(board, "append", append);
    board_apply(board, trial->test->settings);
    return machine_new(options, board, trial->kernel,
                       options->catalogue ? PURPOSE_CATALOGUE
                                          : PURPOSE_SELFTESTS);
}

void plan_equip(GPtrArray *plan, const Options *options)
{
    for (guint i = 0; i < plan->len; i++) {
        Trial *trial = plan->pdata[i];

        trial->machine =
            i && by_machine(&plan->pdata[i - 1], &plan->pdata[i]) == 0
                ? ((Trial *)plan->pdata[i - 1])->machine
                : machine_for(trial, options);
    }
}

void plan_count(const GPtrArray *plan, guint finished,
                unsigned counts[VERDICT_COUNT])
{
    for (guint i = 0; i < finished; i++) {
        counts[((Trial *)plan->pdata[i])->verdict]++;
    }
}
