/*
 * perfboard-perf: the guest's own perf, run on the host. It is the program that
 * the guest of the host's architecture has, with that guest's loader and
 * libraries.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <glob.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "guest-system/perf/perf-streams.h"
#include "launcher/board/arch.h"
#include "launcher/cli/home.h"
#include "launcher/cli/message.h"
#include "launcher/host-perf/symbols.h"

#define PREFIX "/opt/perfboard/perf"

/* The files that match @pattern within @folder, whose own name is plain text.
 */
static GStrv find_files(const char *folder, const char *pattern)
{
    g_autoptr(GRegex) special = g_regex_new("[][*?\\\\]", G_REGEX_RAW, 0, NULL);
    g_autofree char *plain =
        g_regex_replace(special, folder, -1, 0, "\\\\\\0", 0, NULL);
    g_autofree char *whole = g_build_filename(plain, pattern, NULL);
    GStrv paths;
    glob_t found;

    if (glob(whole, GLOB_BRACE, NULL, &found) != 0) {
        return g_new0(char *, 1);
    }
    paths = g_strdupv(found.gl_pathv);
    globfree(&found);
    return paths;
}

static void add_all(const char *folder, const char *images, const char *kernels)
{
    g_auto(GStrv) image_paths = find_files(folder, images);
    g_auto(GStrv) kernel_paths = find_files(folder, kernels);

    for (char **path = image_paths; *path; path++) {
        g_free(symbols_add_image(*path));
    }
    for (char **path = kernel_paths; *path; path++) {
        symbols_add_file(*path);
    }
}

/* All that a guest may have run: ours, and what the launcher has built since.
 */
static void add_symbols(void)
{
    g_autofree char *home = home_path("%s", "");
    g_autofree char *products = cache_folder("products");

    /* The first link to a kernel stays, and a product never changes. */
    add_all(products, "root-*-*/*[0-9a-f]/image",
            "kernel-*/*[0-9a-f]/image.vmlinux");
    add_all(home, "{root,perf,tests}-*.img", "kernel-*.vmlinux");
}

static char *unpacked(const Arch *arch, const char *kind)
{
    g_autofree char *image =
        home_product(arch->name, "%s-%s.img", kind, arch->name);

    return symbols_add_image(image);
}

static void set_path(const char *variable, const char *tree, const char *path)
{
    g_autofree char *value = g_strconcat(tree, path, NULL);

    g_setenv(variable, value, true);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_autofree char *root = NULL, *perf = NULL, *tests = NULL;
    g_autofree char *libraries = NULL, *preload = NULL, *program = NULL;
    g_autofree char *symbols = symbols_folder();
    g_auto(GStrv) loaders = NULL, words = NULL;
    struct utsname host;
    const Arch *arch;

    uname(&host);
    arch = arch_find(host.machine);
    root = unpacked(arch, "root");
    perf = unpacked(arch, "perf");
    tests = unpacked(arch, "tests");
    add_symbols();

    libraries = g_strdup_printf("%s/usr/lib/%s-linux-gnu", root, arch->name);
    loaders = find_files(libraries, "ld-linux-*");
    if (!*loaders) {
        fatal("%s has lost its files; remove %s", libraries, symbols);
    }
    preload = g_strconcat(tests, PERF_STREAMS, NULL);
    program = g_strconcat(perf, PREFIX "/bin/perf", NULL);
    set_path("PERF_EXEC_PATH", perf, PREFIX "/libexec/perf-core");
    set_path(VDSOS_VARIABLE, symbols, "/vdsos");
    set_path("PYTHONHOME", root, "/usr");
    g_strv_builder_add_many(command, *loaders, "--library-path", libraries,
                            "--preload", preload, "--argv0", "perf", program,
                            "--buildid-dir", symbols, NULL);
    g_strv_builder_addv(command, (const char **)argv + 1);
    words = g_strv_builder_end(command);
    execv(*words, words);
    fatal("cannot run %s: %s", *words, g_strerror(errno));
}
