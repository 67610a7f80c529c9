/*
 * A guest that stays up and runs shell commands, by way of the launcher.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "bench/guest.h"

#include <err.h>
#include <stdlib.h>
#include <time.h>

#include "bench/options.h"
#include "tests/drive.h"

typedef struct Launch {
    const char *board;
    const Case *how;
    const char *program;
    const char *folder; /* NULL for the build's */
    const char *cache;  /* NULL for the user's */
    bool restores;      /* a snapshot, if there is one */
    bool has_workloads;
    bool has_defaults; /* those of unmodified QEMU */
} Launch;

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

static GStrv launch_words(const Launch *l)
{
    static const char *const packages[] = {WORKLOAD_PACKAGES};
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();

    g_strv_builder_add_many(argv, launcher_path(), "run", "--board", l->board,
                            "--cpus", G_STRINGIFY(GUEST_CPUS), "--memory", "1G",
                            NULL);
    for (size_t i = 0; l->has_workloads && i < G_N_ELEMENTS(packages); i++) {
        g_strv_builder_add_many(argv, "--package", packages[i], NULL);
    }
    if (!l->restores) {
        g_strv_builder_add(argv, "--no-snapshot");
    }
    add_case(argv, l->how);
    g_strv_builder_add(argv, l->program);
    return g_strv_builder_end(argv);
}

static GSubprocess *launch(const Launch *l)
{
    g_autoptr(GSubprocessLauncher) spawner = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
        G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_autofree char *build = built(".");
    g_auto(GStrv) argv = launch_words(l);
    g_autoptr(GError) error = NULL;
    GSubprocess *process;

    g_subprocess_launcher_set_cwd(spawner, l->folder ? l->folder : build);
    g_subprocess_launcher_setenv(spawner, "PLAIN_QEMU",
                                 g_str_equal(l->board, "icelake")
                                     ? "plain/qemu-system-x86_64"
                                     : "plain/qemu-system-aarch64",
                                 true);
    g_subprocess_launcher_setenv(spawner, "PLAIN_DEFAULTS",
                                 l->has_defaults ? "1" : "", true);
    if (l->cache) {
        g_subprocess_launcher_setenv(spawner, "PERFBOARD_CACHE", l->cache,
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
        !g_subprocess_get_successful(process) ||
        (how->perf && strstr(errors, "<not "))) {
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
Guest *guest_start(const char *board, const Case *how, const char *folder,
                   int work)
{
    g_autofree char *setup = g_strdup_printf(
        "cd %s; work=%d; export PERL_HASH_SEED=1 PYTHONHASHSEED=1; "
        "sysctl kernel.randomize_va_space=0",
        folder ? "." : "/tmp", work);
    Guest *guest = g_new0(Guest, 1);

    guest->how = how;
    guest->launcher = launch(&(Launch){
        board, how, "sh", folder, .restores = folder, .has_workloads = true});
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

static double time_by(clockid_t clock, Guest *guest, const char *command)
{
    g_autofree char *quiet =
        g_strdup_printf("{ %s; } >/dev/null && echo", command);
    double start = seconds(clock);

    g_free(guest_ask(guest, quiet));
    return seconds(clock) - start;
}

double guest_time_by_wall(Guest *guest, const char *command)
{
    return time_by(CLOCK_MONOTONIC, guest, command);
}

double guest_time(Guest *guest, const char *command)
{
    clockid_t clock = CLOCK_MONOTONIC;

    if (options.cpu_time && clock_getcpuclockid(guest->qemu, &clock) != 0) {
        errx(EXIT_FAILURE, "the case '%s' has lost its QEMU", guest->how->name);
    }
    return time_by(clock, guest, command);
}

void guest_prepare(Guest *guest, const Workload *workload)
{
    if (workload->prepare) {
        guest_time(guest, workload->prepare);
    }
}

double guest_count(Guest *guest, const char *command)
{
    g_autofree char *counted = g_strdup_printf(
        "perf stat -x, -e instructions --log-fd 3 %s 3>&1 >/dev/null", command);
    g_autofree char *line = guest_ask(guest, counted);

    return strtod(line, NULL);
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
    const Case how = {"boot", .plain = plain};
    const Launch boot = {board,
                         &how,
                         "true",
                         .cache = cache,
                         .restores = cache,
                         .has_defaults = plain};
    double start = seconds(CLOCK_MONOTONIC);

    finish(launch(&boot), &how);
    return seconds(CLOCK_MONOTONIC) - start;
}
