/*
 * Test catalogues.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/suite/catalogue.h"

#include "launcher/board/key-file.h"
#include "launcher/cli/message.h"

#define DEFAULT_TIMEOUT "120"
#define MAX_TIMEOUT (24 * 3600)
#define MAX_FILE_SIZE ((size_t)4 * 1024 * 1024)
#define NAME_SEPARATORS ";,"

/* A shell's operator, unless it is quoted, escaped or in a comment. */
#define SHELL_OPERATOR                                                         \
    "(?:'[^']*+'|\"(?:\\\\.|[^\"\\\\])*+\"|\\\\.|(?:^|\\s)#.*)(*SKIP)(*FAIL)|" \
    "[|&;<>()`]+"

static const char *const test_keys[] = {
    "command", "boards",     "cpus",  "memory", "append",  "set", "timeout",
    "slow",    "fails-with", "needs", "misuse", "kernels", NULL,
};

static bool read_flag(GKeyFile *file, const char *name, const char *key)
{
    g_autoptr(GError) error = NULL;
    bool value = g_key_file_has_key(file, name, key, NULL) &&
                 g_key_file_get_boolean(file, name, key, &error);

    if (error) {
        fatal("test %s: write %s=true or %s=false", name, key, key);
    }
    return value;
}

static GStrv read_settings(GKeyFile *file, const char *name)
{
    static const char *const shorthands[] = {"cpus", "memory"};
    g_auto(GStrv) set = key_file_list(file, name, "set", ";");
    g_autoptr(GStrvBuilder) settings = g_strv_builder_new();

    for (size_t i = 0; i < G_N_ELEMENTS(shorthands); i++) {
        g_autofree char *value = key_file_value(file, name, shorthands[i]);
        g_autofree char *setting = g_strconcat(shorthands[i], "=", value, NULL);

        if (value) {
            g_strv_builder_add(settings, setting);
        }
    }
    g_strv_builder_addv(settings, (const char **)set);
    return g_strv_builder_end(settings);
}

/* They would become arguments, and the test would check less than it says. */
static void refuse_operators(const char *name, const char *command)
{
    g_autoptr(GRegex) regex = g_regex_new(SHELL_OPERATOR, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (g_regex_match(regex, command, 0, &match)) {
        fatal("test %s: no shell runs the command, so '%s' cannot work; quote "
              "it, or write command=sh -c '...'",
              name, g_match_info_fetch(match, 0));
    }
}

static GRegex *read_symptom(GKeyFile *file, const char *name,
                            const char *change)
{
    g_autofree char *own_key = g_strconcat("fails-with-", change, NULL);
    g_autofree char *pattern = key_file_value(
        file, name,
        g_key_file_has_key(file, name, own_key, NULL) ? own_key : "fails-with");
    g_autoptr(GError) error = NULL;
    GRegex *symptom;

    if (!pattern) {
        fatal("test %s has needs=, so say how it fails with fails-with=", name);
    }
    symptom = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, &error);
    if (!symptom) {
        fatal("test %s: %s", name, error->message);
    }
    return symptom;
}

static void check_keys(GKeyFile *file, const char *path, const char *name)
{
    g_auto(GStrv) needs = key_file_list(file, name, "needs", NAME_SEPARATORS);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) known = NULL;

    g_strv_builder_addv(builder, (const char **)test_keys);
    for (char **change = needs; *change; change++) {
        g_autofree char *key = g_strconcat("fails-with-", *change, NULL);

        g_strv_builder_add(builder, key);
    }
    known = g_strv_builder_end(builder);
    key_file_check(file, path, name, (const char **)known);
}

static Test *read_test(GKeyFile *file, const char *name)
{
    g_autofree char *command = key_file_value(file, name, "command");
    g_autofree char *timeout = key_file_value(file, name, "timeout");
    g_autofree char *what = g_strconcat("the timeout of ", name, NULL);
    g_autoptr(GError) error = NULL;
    Test *test = g_new(Test, 1);

    *test = (Test){
        .name = g_strdup(name),
        .boards = key_file_list(file, name, "boards", NAME_SEPARATORS),
        .kernels = key_file_list(file, name, "kernels", NAME_SEPARATORS),
        .settings = read_settings(file, name),
        .append = key_file_value(file, name, "append"),
        .timeout = parse_number(what, timeout ? timeout : DEFAULT_TIMEOUT, 1,
                                MAX_TIMEOUT),
        .slow = read_flag(file, name, "slow"),
        .misuse = read_flag(file, name, "misuse"),
        .needs = key_file_list(file, name, "needs", NAME_SEPARATORS),
        .symptoms = g_ptr_array_new(),
    };
    if (!command || !g_shell_parse_argv(command, NULL, &test->argv, &error)) {
        fatal("test %s needs a command: %s", name,
              error ? error->message : "add command=");
    }
    refuse_operators(name, command);
    for (char **change = test->needs; *change; change++) {
        g_ptr_array_add(test->symptoms, read_symptom(file, name, *change));
    }
    return test;
}

/* GKeyFile would merge two groups or keys of one name, and so lose a test. */
static void check_unique(const char *path, const char *text)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    const char *group = NULL;
    unsigned commands = 0;

    for (char **line = lines; *line; line++) {
        if (**line == '[') {
            group = *line;
            commands = 0;
            if (!g_hash_table_add(seen, *line)) {
                fatal("%s has two tests named %s; rename one", path, *line);
            }
        } else if (g_str_has_prefix(*line, "command=") && ++commands == 2) {
            say("%s: only the last command of %s runs; is a [name] missing?",
                path, group);
        }
    }
}

const GPtrArray *catalogue_load(const char *path)
{
    static const KeyKinds kinds = {"command|fails-with[\\w-]*",
                                   "boards|kernels|needs|set"};
    g_autofree char *text =
        key_file_load("catalogue", path, MAX_FILE_SIZE, &kinds);
    g_autoptr(GKeyFile) file = key_file_parse(path, text);
    g_auto(GStrv) names = g_key_file_get_groups(file, NULL);
    GPtrArray *tests = g_ptr_array_new();

    check_unique(path, text);
    for (char **name = names; *name; name++) {
        check_keys(file, path, *name);
        g_ptr_array_add(tests, read_test(file, *name));
    }
    return tests;
}

bool globs_admit(char *const *globs, const char *name)
{
    bool admitted = !*globs;

    for (; *globs; globs++) {
        admitted |= g_pattern_match_simple(*globs, name);
    }
    return admitted;
}

const char *test_misses(const Test *test, char *const *lacks)
{
    for (char **change = test->needs; *change; change++) {
        if (g_strv_contains((const char **)lacks, *change)) {
            return *change;
        }
    }
    return NULL;
}

const GRegex *test_symptom(const Test *test, const char *change)
{
    guint index = 0;

    while (test->needs[index] != change) {
        index++;
    }
    return test->symptoms->pdata[index];
}
