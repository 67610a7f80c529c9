/*
 * The launcher's own folder.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/cli/home.h"

#include <errno.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

#include "launcher/cli/message.h"

G_GNUC_PRINTF(1, 0) static char *path_list(const char *format, va_list args)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *name = g_strdup_vprintf(format, args);
    g_autofree char *home = NULL;

    if (!self) {
        fatal("cannot find my own files: /proc must be mounted");
    }
    home = g_path_get_dirname(self);
    return g_build_filename(home, name, NULL);
}

char *home_path(const char *format, ...)
{
    va_list args;
    char *path;

    va_start(args, format);
    path = path_list(format, args);
    va_end(args);
    return path;
}

char *cache_folder(const char *name)
{
    const char *given = g_getenv("PERFBOARD_CACHE");
    g_autofree char *path =
        given && *given
            ? g_build_filename(given, name, NULL)
            : g_build_filename(g_get_user_cache_dir(), "perfboard", name, NULL);

    g_mkdir_with_parents(path, 0755);
    return g_canonicalize_filename(path, NULL);
}

char *file_identity(const char *path)
{
    struct stat status = {0};

    stat(path, &status);
    return g_strdup_printf(
        "%ju-%jd-%jd.%ld", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
        (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

bool home_can_build(void)
{
    g_autofree char *ninja = home_path("build.ninja");

    return access(ninja, W_OK) == 0;
}

static char *output_of(char **argv, char **environment)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *output = NULL;
    int status;

    if (!g_spawn_sync(NULL, argv, environment, G_SPAWN_DEFAULT, NULL, NULL,
                      &output, NULL, &status, &error)) {
        fatal("%s", error->message);
    }
    return status == 0 ? g_strchomp(g_steal_pointer(&output)) : NULL;
}

static void build_guest(const char *arch)
{
    g_autofree char *script = home_path("scripts/build");
    g_autofree char *home = home_path(".");
    g_autofree char *target = g_strconcat("guest-", arch, NULL);
    g_auto(GStrv) environment =
        g_environ_setenv(g_get_environ(), "PERFBOARD_BUILD", home, true);

    g_free(output_of((char *[]){script, target, NULL}, environment));
}

char *home_product(const char *arch, const char *format, ...)
{
    va_list args;
    char *path;

    va_start(args, format);
    path = path_list(format, args);
    va_end(args);
    if (access(path, R_OK) < 0 && home_can_build()) {
        build_guest(arch);
    }
    if (access(path, R_OK) < 0) {
        fatal("cannot read %s: build it with scripts/build", path);
    }
    return path;
}

static const char *own_qemu;

void home_use_qemu(const char *given)
{
    own_qemu = given;
}

char *home_qemu(const char *arch)
{
    char *path;

    if (!own_qemu) {
        return home_product(arch, "qemu-system-%s", arch);
    }
    path = g_file_test(own_qemu, G_FILE_TEST_IS_DIR)
               ? g_strdup_printf("%s/qemu-system-%s", own_qemu, arch)
               : g_strdup(own_qemu);
    if (access(path, X_OK) < 0) {
        fatal("cannot run '%s' as QEMU: %s; give --qemu a program or its "
              "folder",
              path, g_strerror(errno));
    }
    return path;
}

char *home_step(const char *step, const char *const *args, char *const *more)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *script = home_path("scripts/steps/%s", step);
    g_auto(GStrv) argv = NULL;

    g_strv_builder_add(builder, script);
    g_strv_builder_addv(builder, (const char **)args);
    if (more) {
        g_strv_builder_addv(builder, (const char **)more);
    }
    argv = g_strv_builder_end(builder);
    return output_of(argv, NULL);
}
