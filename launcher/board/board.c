/*
 * Board files.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/board/board.h"

#include "launcher/cli/home.h"
#include "launcher/board/key-file.h"
#include "launcher/cli/message.h"
#include "launcher/board/properties.h"

#define BOARD_GROUP "board"
#define DEVICE_GROUP "device "
#define BASE_KEY "base"
#define SUFFIX ".board"
#define MAX_FILE_SIZE ((size_t)64 * 1024)
#define MIN_MEMORY_MIB 128
#define MAX_MEMORY_MIB (64 * 1024)

const char *const board_keys[] = {
    "description", "arch",   "machine", "cpu",   "accel",   "icount",
    "cpus",        "memory", "append",  "tests", "repeats", NULL,
};

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GStrv board_names(void)
{
    g_autofree char *folder = home_path("boards");
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    GPtrArray *names = g_ptr_array_new();
    const char *file;

    while (dir && (file = g_dir_read_name(dir))) {
        if (g_str_has_suffix(file, SUFFIX)) {
            g_ptr_array_add(names,
                            g_strndup(file, strlen(file) - strlen(SUFFIX)));
        }
    }
    g_ptr_array_sort(names, compare_strings);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, false);
}

static char *device_group(const char *driver)
{
    return g_strconcat(DEVICE_GROUP, driver, NULL);
}

static GStrv find_drivers(GKeyFile *keys, const char *path)
{
    g_auto(GStrv) groups = g_key_file_get_groups(keys, NULL);
    g_autoptr(GStrvBuilder) drivers = g_strv_builder_new();

    for (char **group = groups; *group; group++) {
        if (g_str_has_prefix(*group, DEVICE_GROUP)) {
            g_strv_builder_add(drivers, *group + strlen(DEVICE_GROUP));
        } else if (!g_str_equal(*group, BOARD_GROUP)) {
            fatal("%s: unknown group [%s]; write [board] or [device DRIVER]",
                  path, *group);
        }
    }
    return g_strv_builder_end(drivers);
}

static void check_board_keys(Board *board, const char *path)
{
    static const char *const required[] = {"arch", "machine", "cpu"};
    g_autofree char *arch = board_value(board, "arch");

    key_file_check(board->keys, path, BOARD_GROUP, board_keys);
    for (size_t i = 0; i < G_N_ELEMENTS(required); i++) {
        g_autofree char *value = board_value(board, required[i]);

        if (!*value) {
            fatal("%s: add the key '%s' to [board]", path, required[i]);
        }
    }
    board->arch = arch_find(arch);
    board_cpus(board);
    board_memory_mib(board);
}

static void check_device_keys(const Board *board, const char *driver,
                              const char *path)
{
    g_auto(GStrv) known = property_names(board->arch, driver);
    g_auto(GStrv) keys = board_property_keys(board, driver);
    g_autofree char *group = device_group(driver);

    key_file_check(board->keys, path, group, (const char **)known);
    for (char **key = keys; *key; key++) {
        g_autofree char *value = board_property(board, driver, *key);

        property_check(board->arch, driver, *key, value);
    }
}

/* The keys of the board that @keys names as its base, with @keys on top. */
static GKeyFile *with_base(GKeyFile *keys, char *const *names)
{
    g_autofree char *base = key_file_value(keys, BOARD_GROUP, BASE_KEY);
    g_auto(GStrv) groups = g_key_file_get_groups(keys, NULL);
    GKeyFile *all;

    if (!base) {
        return g_key_file_ref(keys);
    }
    if (!g_strv_contains((const char **)names, base)) {
        fatal_unknown("board for " BASE_KEY "=", base, (const char **)names);
    }
    all = board_load(base)->keys;
    for (char **group = groups; *group; group++) {
        g_auto(GStrv) own = g_key_file_get_keys(keys, *group, NULL, NULL);

        /* Only a key makes a group, and a device may have none. */
        g_key_file_set_value(all, *group, BASE_KEY, "");
        g_key_file_remove_key(all, *group, BASE_KEY, NULL);
        for (char **key = own; *key; key++) {
            g_autofree char *value =
                g_key_file_get_value(keys, *group, *key, NULL);

            g_key_file_set_value(all, *group, *key, value);
        }
    }
    g_key_file_remove_key(all, BOARD_GROUP, BASE_KEY, NULL);
    return all;
}

Board *board_load(const char *name_or_path)
{
    g_auto(GStrv) names = board_names();
    bool is_ours = g_strv_contains((const char **)names, name_or_path);
    g_autofree char *path = is_ours
                                ? home_path("boards/%s" SUFFIX, name_or_path)
                                : g_strdup(name_or_path);
    Board *board = g_new0(Board, 1);
    g_autofree char *text = NULL;
    g_autoptr(GKeyFile) own = NULL;

    if (!strpbrk(path, "/.") && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        fatal_unknown("board", path, (const char **)names);
    }
    text = key_file_load("board file", path, MAX_FILE_SIZE, NULL);
    own = key_file_parse(path, text);
    board->keys = with_base(own, names);
    board->drivers = find_drivers(board->keys, path);
    board->name = g_path_get_basename(path);
    if (g_str_has_suffix(board->name, SUFFIX)) {
        board->name[strlen(board->name) - strlen(SUFFIX)] = '\0';
    }
    check_board_keys(board, path);

    /* Asking QEMU takes time, and the tests check our own boards. */
    for (char **driver = board->drivers; *driver && !is_ours; driver++) {
        check_device_keys(board, *driver, path);
    }
    return board;
}

Board *board_copy(const Board *board)
{
    g_autofree char *text = g_key_file_to_data(board->keys, NULL, NULL);
    Board *copy = g_memdup2(board, sizeof(*board));

    copy->keys = key_file_parse(board->name, text);
    return copy;
}

void board_set(Board *board, const char *key, const char *value)
{
    g_autoptr(GStrvBuilder) known = g_strv_builder_new();
    bool found = false;

    if (!g_utf8_validate(value, -1, NULL) || strpbrk(value, "\r\n")) {
        fatal("the value of %s must be one line of UTF-8", key);
    }
    if (g_strv_contains(board_keys, key)) {
        g_key_file_set_value(board->keys, BOARD_GROUP, key, value);
        check_board_keys(board, board->name);
        return;
    }
    g_strv_builder_addv(known, (const char **)board_keys);
    for (char **driver = board->drivers; *driver; driver++) {
        g_auto(GStrv) names = property_names(board->arch, *driver);
        g_autofree char *group = device_group(*driver);

        g_strv_builder_addv(known, (const char **)names);
        if (g_strv_contains((const char **)names, key)) {
            g_key_file_set_value(board->keys, group, key, value);
            check_device_keys(board, *driver, board->name);
            found = true;
        }
    }
    if (!found) {
        fatal_unknown(g_strdup_printf("key of board %s:", board->name), key,
                      (const char **)g_strv_builder_end(known));
    }
}

void board_apply(Board *board, char *const *settings)
{
    for (; settings && *settings; settings++) {
        g_auto(GStrv) parts = g_strsplit(*settings, "=", 2);

        if (g_strv_length(parts) != 2) {
            fatal("the setting '%s' has no value; write KEY=VALUE", *settings);
        }
        board_set(board, g_strstrip(parts[0]), g_strstrip(parts[1]));
    }
}

char *board_value(const Board *board, const char *key)
{
    static const char *const defaults[][2] = {
        {"accel", "tcg,thread=multi"},
        {"cpus", "2"},
        {"memory", "1G"},
    };
    char *value = key_file_value(board->keys, BOARD_GROUP, key);

    for (size_t i = 0; !value && i < G_N_ELEMENTS(defaults); i++) {
        if (g_str_equal(key, defaults[i][0])) {
            value = g_strdup(defaults[i][1]);
        }
    }
    return value ? value : g_strdup("");
}

unsigned board_cpus(const Board *board)
{
    g_autofree char *text = board_value(board, "cpus");

    return parse_number("cpus", text, 1, MAX_CPUS);
}

unsigned board_memory_mib(const Board *board)
{
    g_autofree char *text = board_value(board, "memory");
    double mib = 0;
    char *unit;

    if (g_regex_match_simple("^[0-9]+(\\.[0-9]+)? ?([MG](i?B)?)?$", text,
                             G_REGEX_CASELESS, 0)) {
        mib = g_ascii_strtod(text, &unit);
        mib *= strpbrk(unit, "Gg") ? 1024 : 1;
    }
    if (mib < MIN_MEMORY_MIB || mib > MAX_MEMORY_MIB) {
        fatal("memory is '%s'; give a size from %dM to %dG", text,
              MIN_MEMORY_MIB, MAX_MEMORY_MIB / 1024);
    }
    return (unsigned)mib;
}

bool board_has(const Board *board, const char *driver)
{
    return g_strv_contains((const char **)board->drivers, driver);
}

bool board_knows(const Board *board, const char *key)
{
    for (char **driver = board->drivers; *driver; driver++) {
        g_auto(GStrv) names = property_names(board->arch, *driver);

        if (g_strv_contains((const char **)names, key)) {
            return true;
        }
    }
    return false;
}

char *board_property(const Board *board, const char *driver, const char *key)
{
    g_autofree char *group = device_group(driver);

    return g_key_file_get_value(board->keys, group, key, NULL);
}

GStrv board_property_keys(const Board *board, const char *driver)
{
    g_autofree char *group = device_group(driver);

    return g_key_file_get_keys(board->keys, group, NULL, NULL);
}
