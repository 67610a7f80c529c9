/*
 * From what --kernel names to an image, which is built if need be.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/boot/kernel.h"

#include <stdlib.h>
#include <unistd.h>

#include "launcher/cli/home.h"
#include "launcher/boot/kernel-image.h"
#include "launcher/board/key-file.h"
#include "launcher/cli/message.h"

static GKeyFile *our_kernels(void)
{
    static GKeyFile *file;

    if (!file) {
        g_autofree char *path = home_path("guest-kernel/kernels.ini");
        g_autofree char *text = text_load("kernel list", path, G_MAXUINT16);

        file = key_file_parse(path, text);
    }
    return file;
}

GStrv kernel_names(void)
{
    return g_key_file_get_groups(our_kernels(), NULL);
}

GStrv kernel_lacks(const char *name)
{
    if (!g_key_file_has_group(our_kernels(), name)) {
        fatal_unknown("kernel", name, (const char **)kernel_names());
    }
    return key_file_list(our_kernels(), name, "lacks", ";");
}

bool kernel_may_lack(const char *change)
{
    g_auto(GStrv) names = kernel_names();
    bool found = false;

    for (char **name = names; *name && !found; name++) {
        g_auto(GStrv) lacks = kernel_lacks(*name);

        found = g_strv_contains((const char **)lacks, change);
    }
    return found;
}

bool kernel_is_control(const char *name)
{
    return !g_strv_contains(
        (const char *[]){DEFAULT_KERNEL, "debug", "stock", NULL}, name);
}

static char *if_readable(char *path)
{
    if (access(path, R_OK) < 0) {
        g_clear_pointer(&path, g_free);
    }
    return path;
}

static char *in_folder(const char *folder, const char *file)
{
    return if_readable(g_build_filename(folder, file, NULL));
}

static void find_ours(Kernel *kernel, const char *name, const Arch *arch)
{
    g_autofree char *other = key_file_value(our_kernels(), name, "linux");
    const char *build = other ? other : name;

    kernel->name = g_strdup(name);
    /* A build refreshes only the default, so ask the cache for any other. */
    if (g_str_equal(build, DEFAULT_KERNEL) || !home_can_build()) {
        kernel->image =
            if_readable(home_path("kernel-%s-%s", arch->name, build));
    }
    if (!kernel->image) {
        kernel->image = home_step(
            "kernel", (const char *[]){arch->name, build, NULL}, NULL);
    }
    if (!kernel->image) {
        fatal("the kernel '%s' could not be built", name);
    }
    kernel->vmlinux = if_readable(g_strconcat(kernel->image, ".vmlinux", NULL));
}

GStrv kernel_perf_fixes(void)
{
    g_autoptr(GStrvBuilder) fixes = g_strv_builder_new();
    g_auto(GStrv) names = kernel_names();

    /* Their controls are those that borrow another's Linux. */
    for (char **name = names; *name; name++) {
        g_auto(GStrv) lacks = kernel_lacks(*name);

        if (g_key_file_has_key(our_kernels(), *name, "linux", NULL)) {
            g_strv_builder_addv(fixes, (const char **)lacks);
        }
    }
    return g_strv_builder_end(fixes);
}

char *kernel_perf(const char *kernel, const Arch *arch)
{
    g_autofree char *name =
        kernel ? key_file_value(our_kernels(), kernel, "perf") : NULL;
    char *image = NULL;

    if (!name) {
        return home_product(arch->name, "perf-%s.img", arch->name);
    }
    if (!home_can_build()) {
        image = if_readable(home_path("perf-%s-%s.img", arch->name, name));
    }
    if (!image) {
        image =
            home_step("perf", (const char *[]){arch->name, name, NULL}, NULL);
    }
    if (!image) {
        fatal("the perf '%s' could not be built", name);
    }
    return image;
}

static bool is_source_tree(const char *folder)
{
    g_autofree char *kconfig = in_folder(folder, "init/Kconfig");

    return kconfig;
}

void kernel_check_tree(const char *tree)
{
    if (!tree) {
        fatal("name your Linux source tree with --tree DIR");
    }
    if (!is_source_tree(tree)) {
        fatal("%s is not the top of a Linux source tree: it has no readable "
              "init/Kconfig",
              tree);
    }
}

char *kernel_build_tree(const char *tree, const Arch *arch,
                        char *const *configs)
{
    char *objects;

    kernel_check_tree(tree);
    for (char *const *config = configs; config && *config; config++) {
        g_free(text_load("config fragment", *config, (size_t)1024 * 1024));
    }
    objects = home_step("own-kernel", (const char *[]){arch->name, tree, NULL},
                        configs);
    if (!objects) {
        exit(STATUS_FAILED);
    }
    return objects;
}

static void find_in_folder(Kernel *kernel, const char *given, const Arch *arch,
                           bool bisect)
{
    g_autofree char *built = in_folder(given, arch->kernel_image);
    g_autofree char *folder = is_source_tree(given) && (bisect || !built)
                                  ? kernel_build_tree(given, arch, NULL)
                                  : g_strdup(given);

    kernel->image = in_folder(folder, arch->kernel_image);
    if (!kernel->image) {
        /* Then the check of its architecture explains. */
        kernel->image = in_folder(folder, arch->other->kernel_image);
    }
    if (!kernel->image) {
        fatal("%s holds no %s: build the kernel, or name its image", folder,
              arch->kernel_image);
    }
    kernel->vmlinux = in_folder(folder, "vmlinux");
}

const Arch *kernel_arch(const char *name_or_path)
{
    g_autofree char *x86 = NULL, *arm = NULL;

    if (!name_or_path || g_key_file_has_group(our_kernels(), name_or_path)) {
        return NULL;
    }
    if (g_file_test(name_or_path, G_FILE_TEST_IS_REGULAR)) {
        return kernel_image_open(name_or_path, NULL);
    }
    x86 = in_folder(name_or_path, arch_x86_64.kernel_image);
    arm = in_folder(name_or_path, arch_aarch64.kernel_image);
    return !x86 == !arm ? NULL : x86 ? &arch_x86_64 : &arch_aarch64;
}

Kernel *kernel_find(const char *name_or_path, const Arch *arch, bool bisect)
{
    Kernel *kernel = g_new0(Kernel, 1);
    const Arch *found;

    kernel->unpacked = -1;
    if (g_key_file_has_group(our_kernels(), name_or_path)) {
        find_ours(kernel, name_or_path, arch);
        return kernel;
    }
    if (g_file_test(name_or_path, G_FILE_TEST_IS_DIR)) {
        find_in_folder(kernel, name_or_path, arch, bisect);
    } else if (strchr(name_or_path, '/') || access(name_or_path, F_OK) == 0) {
        kernel->image = g_strdup(name_or_path);
    } else {
        fatal_unknown("kernel", name_or_path, (const char **)kernel_names());
    }
    found = kernel_image_open(kernel->image, &kernel->unpacked);
    if (found != arch) {
        fatal("%s is a kernel for %s, but the board is %s: try --board %s",
              kernel->image, found->name, arch->name, found->default_board);
    }
    return kernel;
}
