/*
 * Test catalogues.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/catalogue.h"

#include "launcher/key-file.h"
#include "launcher/message.h"

#define DEFAULT_TIMEOUT "120"
#define MAX_TIMEOUT (24 * 3600)
#define MAX_FILE_SIZE ((size_t)4 * 1024 * 1024)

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
    g_auto(GStrv) set = key_file_list(file, name, "set");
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

static Test *read_test(GKeyFile *file, const char *name)
{
    g_autofree char *command = key_file_value(file, name, "command");
    g_autofree char *timeout = key_file_value(file, name, "timeout");
    g_autofree char *reason = key_file_value(file, name, "fails-with");
    g_autofree char *what = g_strconcat("the timeout of ", name, NULL);
    g_autoptr(GError) error = NULL;
    Test *test = g_new(Test, 1);

    *test = (Test){
        .name = g_strdup(name),
        .boards = key_file_list(file, name, "boards"),
        .kernels = key_file_list(file, name, "kernels"),
        .settings = read_settings(file, name),
        .append = key_file_value(file, name, "append"),
        .timeout = parse_number(what, timeout ? timeout : DEFAULT_TIMEOUT, 1,
                                MAX_TIMEOUT),
        .slow = read_flag(file, name, "slow"),
        .misuse = read_flag(file, name, "misuse"),
        .needs = key_file_list(file, name, "needs"),
    };
    if (!command || !g_shell_parse_argv(command, NULL, &test->argv, &error)) {
        fatal("test %s needs a command: %s", name,
              error ? error->message : "add command=");
    }
    if (reason) {
        test->fails_with =
            g_regex_new(reason, G_REGEX_MULTILINE | G_REGEX_RAW, 0, &error);
    }
    if (error) {
        fatal("test %s: %s", name, error->message);
    }
    if (*test->needs && !test->fails_with) {
        fatal("test %s has needs=, so say how it fails with fails-with=", name);
    }
    return test;
}

/* GKeyFile would merge two groups of one name, and so lose a test. */
static void check_unique(const char *path, const char *text)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line; line++) {
        if (*g_strstrip(*line) == '[' && !g_hash_table_add(seen, *line)) {
            fatal("%s has two tests named %s; rename one", path, *line);
        }
    }
}

const GPtrArray *catalogue_load(const char *path)
{
    g_autofree char *text = text_load("catalogue", path, MAX_FILE_SIZE);
    g_autoptr(GKeyFile) file = key_file_parse(path, text);
    g_auto(GStrv) names = g_key_file_get_groups(file, NULL);
    GPtrArray *tests = g_ptr_array_new();

    check_unique(path, text);
    for (char **name = names; *name; name++) {
        key_file_check(file, path, *name, test_keys);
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
