/*
 * Which of the host's folders a guest sees, where, and how.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/boot/shares.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "launcher/cli/message.h"

#define MAX_SHARES 16

/* Folders that no guest can lend to a share, and those of a system of ours. */
#define GUEST_OWNS "^/($|(proc|sys|opt/perfboard)(/|$)|opt$|dev($|/(?!shm)))"
#define SYSTEM_OWNS "^/((bin|sbin|lib|lib64|etc)(/|$)|usr($|/(?!local|src)))"

char *real_folder(const char *what, const char *path)
{
    char *real = realpath(path, NULL);
    g_autofree char *inside = real ? g_strconcat(real, "/.", NULL) : NULL;

    if (!real || access(inside, R_OK) < 0) {
        fatal("cannot use '%s' as %s: %s", path, what, g_strerror(errno));
    }
    return real;
}

static bool is_taken(const Shares *shares, const char *path)
{
    return g_regex_match_simple(GUEST_OWNS, path, G_REGEX_RAW, 0) ||
           (!shares->host_root &&
            g_regex_match_simple(SYSTEM_OWNS, path, G_REGEX_RAW, 0));
}

static int compare_shares(const void *a, const void *b)
{
    return strcmp(((const Share *)a)->guest, ((const Share *)b)->guest);
}

void shares_put(Shares *shares, const char *path, const char *place,
                ShareKind kind)
{
    for (guint i = 0; i < shares->list->len; i++) {
        if (g_str_equal(g_array_index(shares->list, Share, i).guest, place)) {
            return;
        }
    }
    g_array_append_vals(shares->list,
                        &(Share){g_strdup(path), g_strdup(place), kind}, 1);
    g_array_sort(shares->list, compare_shares);
}

/* Returns its path in the guest. */
static char *add_folder(Shares *shares, const char *path, ShareKind kind)
{
    g_autofree char *real = real_folder("a shared folder", path);
    char *place =
        g_strconcat(is_taken(shares, real) ? "/host" : "", real, NULL);

    shares_put(shares, real, place, kind);
    return place;
}

void shares_init(Shares *shares, char *const *given, bool host_root)
{
    *shares = (Shares){g_array_new(false, false, sizeof(Share)), host_root};
    if (given && g_strv_length((char **)given) > MAX_SHARES) {
        fatal("--share is given more than %d times; share a common parent",
              MAX_SHARES);
    }
    for (; given && *given; given++) {
        bool read_only = g_str_has_suffix(*given, ":ro");
        g_autofree char *path =
            g_strndup(*given, strlen(*given) - (read_only ? strlen(":ro") : 0));

        g_free(add_folder(shares, path, read_only ? SHARE_READ : SHARE_WRITE));
    }
}

char *shares_add_current(Shares *shares)
{
    return add_folder(shares, ".", SHARE_WRITE);
}

static bool is_shared(const Shares *shares, const char *path)
{
    for (guint i = 0; i < shares->list->len; i++) {
        const char *folder = g_array_index(shares->list, Share, i).guest;

        if (g_str_has_prefix(path, folder) &&
            strchr("/", path[strlen(folder)])) {
            return true;
        }
    }
    return false;
}

/* Show @path, under the name that the user has for it and under its own. */
static void add_copy(Shares *shares, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *named = g_canonicalize_filename(path, NULL);
    const char *places[] = {real, named};

    if (!real || !g_file_test(real, G_FILE_TEST_IS_DIR) ||
        access(real, R_OK | X_OK) < 0) {
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        if (!is_taken(shares, places[i]) && !is_shared(shares, places[i])) {
            shares_put(shares, real, places[i], SHARE_COPY);
        }
    }
}

/* The nearest folder with a .git that the guest can lend, or else @current. */
static char *find_project(const Shares *shares, const char *current)
{
    char *folder = g_strdup(current);

    while (!is_taken(shares, folder)) {
        g_autofree char *git = g_build_filename(folder, ".git", NULL);
        char *parent;

        if (access(git, F_OK) == 0) {
            return folder;
        }
        parent = g_path_get_dirname(folder);
        g_free(folder);
        folder = parent;
    }
    g_free(folder);
    return g_strdup(current);
}

char *shares_add_project(Shares *shares, const char *program)
{
    g_autofree char *current = real_folder("the current folder", ".");
    g_autofree char *project = find_project(shares, current);
    g_autofree char *place = add_folder(shares, project, SHARE_WRITE);
    g_autofree char *beside = g_path_get_dirname(program);

    if (!shares->host_root) {
        add_copy(shares, g_get_home_dir());
        add_copy(shares, beside);
    }
    return g_strconcat(place, current + strlen(project), NULL);
}
