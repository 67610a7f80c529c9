/*
 * A guest that stays up and runs shell commands, by way of the launcher.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "bench/guest.h"

#include <err.h>
#include <stdlib.h>
#include <time.h>

#include "tests/drive.h"

struct Guest {
    const Case *how;
    GSubprocess *launcher;
    GDataInputStream *output;
    pid_t qemu;
};

static double seconds(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void add_case(GStrvBuilder *argv, const Case *how)
{
    g_autofree char *as_plain = built("bench/as-plain");

    if (how->plain) {
        g_strv_builder_add_many(argv, "--qemu", as_plain, NULL);
    }
    if (!how->cache) {
        g_strv_builder_add(argv, "--no-snapshot");
    }
    if (how->plugin) {
        /* The launcher runs in the build folder, whose path may hold commas. */
        g_autofree char *plugin = g_strconcat("plain/", how->plugin, NULL);

        g_strv_builder_add_many(argv, "--qemu-arg", "-plugin", "--qemu-arg",
                                plugin, NULL);
    }
    if (how->set) {
        g_strv_builder_add_many(argv, "--set", how->set, NULL);
    }
    g_strv_builder_add(argv, "--");
    if (how->perf) {
        g_auto(GStrv) words = g_strsplit(how->perf, " ", 0);

        g_strv_builder_addv(argv, (const char **)words);
    }
}

static GSubprocess *launch(const char *board, const Case *how,
                           const char *program, bool defaults)
{
    g_autoptr(GSubprocessLauncher) spawner = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
        G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_autofree char *folder = built(".");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) argv = NULL;
    GSubprocess *process;

    g_strv_builder_add_many(builder, launcher_path(), "run", "--board", board,
                            "--cpus", G_STRINGIFY(GUEST_CPUS), "--memory", "1G",
                            NULL);
    add_case(builder, how);
    g_strv_builder_add(builder, program);
    argv = g_strv_builder_end(builder);

    g_subprocess_launcher_set_cwd(spawner, folder);
    g_subprocess_launcher_setenv(spawner, "PLAIN_QEMU",
                                 g_str_equal(board, "icelake")
                                     ? "plain/qemu-system-x86_64"
                                     : "plain/qemu-system-aarch64",
                                 true);
    g_subprocess_launcher_setenv(spawner, "PLAIN_DEFAULTS", defaults ? "1" : "",
                                 true);
    if (how->cache) {
        g_subprocess_launcher_setenv(spawner, "PERFBOARD_CACHE", how->cache,
                                     true);
    }
    process =
        g_subprocess_launcher_spawnv(spawner, (const char **)argv, &error);
    if (!process) {
        errx(EXIT_FAILURE, "%s", error->message);
    }
    return process;
}

/* perf stat succeeds even if it counts nothing, but then says so. */
static void finish(GSubprocess *process, const Case *how)
{
    g_autofree char *errors = NULL;

    if (!g_subprocess_communicate_utf8(process, "", NULL, NULL, &errors,
                                       NULL) ||
        !g_subprocess_get_successful(process) || strstr(errors, "<not ")) {
        errx(EXIT_FAILURE, "the case '%s' failed:\n%s", how->name,
             errors ? errors : "");
    }
    g_object_unref(process);
}

char *guest_ask(Guest *guest, const char *command)
{
    char *line;

    g_output_stream_printf(g_subprocess_get_stdin_pipe(guest->launcher), NULL,
                           NULL, NULL, "%s || exit\n", command);
    line = g_data_input_stream_read_line(guest->output, NULL, NULL, NULL);
    if (!line) {
        finish(guest->launcher, guest->how);
        errx(EXIT_FAILURE, "the case '%s' failed at: %s", guest->how->name,
             command);
    }
    return line;
}

/* A process's address changes its time under TCG, so all guests share it. */
Guest *guest_start(const char *board, const Case *how, int work)
{
    g_autofree char *setup = g_strdup_printf(
        "cd /tmp; work=%d; sysctl kernel.randomize_va_space=0", work);
    Guest *guest = g_new0(Guest, 1);

    guest->how = how;
    guest->launcher = launch(board, how, "sh", false);
    guest->output =
        g_data_input_stream_new(g_subprocess_get_stdout_pipe(guest->launcher));
    g_free(guest_ask(guest, setup));
    guest->qemu = launcher_qemu(guest->launcher);
    return guest;
}

void guest_finish(Guest *guest)
{
    finish(guest->launcher, guest->how);
    g_object_unref(guest->output);
    g_free(guest);
}

double guest_time(Guest *guest, const char *command, bool cpu_time)
{
    g_autofree char *quiet =
        g_strdup_printf("{ %s; } >/dev/null && echo", command);
    clockid_t clock = CLOCK_MONOTONIC;
    double start;

    if (cpu_time && clock_getcpuclockid(guest->qemu, &clock) != 0) {
        errx(EXIT_FAILURE, "the case '%s' has lost its QEMU", guest->how->name);
    }
    start = seconds(clock);
    g_free(guest_ask(guest, quiet));
    return seconds(clock) - start;
}

double guest_host_memory(const Guest *guest)
{
    g_autofree char *script = built("bench/host-memory");
    g_autofree char *pid = g_strdup_printf("%d", guest->qemu);
    g_autoptr(Ran) ran = DRIVE(script, pid);

    if (ran->status) {
        errx(EXIT_FAILURE, "%s", ran->err);
    }
    return 1024 * strtod(ran->out, NULL);
}

double guest_time_boot(const char *board, bool plain, const char *cache)
{
    const Case how = {"boot", .plain = plain, .cache = cache};
    double start = seconds(CLOCK_MONOTONIC);

    finish(launch(board, &how, "true", plain), &how);
    return seconds(CLOCK_MONOTONIC) - start;
}
