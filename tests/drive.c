/*
 * Running the launcher from host tests.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tests/drive.h"

#include <gio/gfiledescriptorbased.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#define SILENCE_SECONDS 120

static char *scratch;

static void remove_scratch(void)
{
    ran_free(DRIVE("rm", "-rf", scratch));
}

void drive_init(int *argc, char ***argv)
{
    g_test_init(argc, argv, NULL);
    scratch = g_dir_make_tmp("perfboard-test-XXXXXX", NULL);
    g_assert_nonnull(scratch);
    g_assert_no_errno(chdir(scratch));
    atexit(remove_scratch);
}

char *built(const char *name)
{
    g_assert_nonnull(g_getenv("PERFBOARD_BUILD"));
    return g_build_filename(g_getenv("PERFBOARD_BUILD"), name, NULL);
}

const char *launcher_path(void)
{
    static char *path;

    if (!path) {
        path = built("perfboard");
    }
    return path;
}

GSubprocess *drive_start(const char *const *argv)
{
    g_autoptr(GError) error = NULL;
    GSubprocess *process = g_subprocess_newv(
        argv,
        G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
            G_SUBPROCESS_FLAGS_STDERR_PIPE,
        &error);

    g_assert_no_error(error);
    return process;
}

static char *to_text(GBytes *bytes)
{
    GByteArray *array = g_bytes_unref_to_array(bytes);

    g_byte_array_append(array, (const guint8 *)"", 1);
    return (char *)g_byte_array_free(array, FALSE);
}

Ran *drive_finish(GSubprocess *process, GBytes *input)
{
    g_autoptr(GBytes) nothing = g_bytes_new("", 0);
    g_autoptr(GError) error = NULL;
    Ran *ran = g_new0(Ran, 1);
    GBytes *out, *err;

    g_subprocess_communicate(process, input ? input : nothing, NULL, &out, &err,
                             &error);
    g_assert_no_error(error);
    ran->status = g_subprocess_get_if_exited(process)
                      ? g_subprocess_get_exit_status(process)
                      : 128 + g_subprocess_get_term_sig(process);
    ran->out_size = g_bytes_get_size(out);
    ran->out = to_text(out);
    ran->err = to_text(err);
    g_object_unref(process);
    return ran;
}

void ran_free(Ran *ran)
{
    g_free(ran->out);
    g_free(ran->err);
    g_free(ran);
}

void ran_assert_status(const char *where, const Ran *ran, int expected)
{
    if (ran->status != expected) {
        g_error("%s: status %d, expected %d\n%.8000s\n%s", where, ran->status,
                expected, ran->out, ran->err);
    }
}

void ran_assert_match(const char *where, const char *text, const char *pattern)
{
    if (!g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW,
                              0)) {
        g_error("%s: /%s/ is not in:\n%s", where, pattern, text);
    }
}

Ran *drive_script(const char *where, const char *const *text_and_arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *text =
        g_strconcat("exec </dev/null; PATH=$PERFBOARD_BUILD:$PATH; ",
                    *text_and_arguments, NULL);
    g_auto(GStrv) argv = NULL;
    Ran *ran;

    g_strv_builder_add_many(builder, "bash", "-exo", "pipefail", "-c", text,
                            "bash", NULL);
    g_strv_builder_addv(builder, (const char **)text_and_arguments + 1);
    argv = g_strv_builder_end(builder);
    ran = drive_finish(drive_start((const char **)argv), NULL);
    ran_assert_status(where, ran, 0);
    return ran;
}

void write_file(const char *path, const char *text)
{
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

char *read_file(const char *path)
{
    g_autoptr(GError) error = NULL;
    char *text;

    g_file_get_contents(path, &text, NULL, &error);
    g_assert_no_error(error);
    return text;
}

char *source_file(const char *name)
{
    g_autofree char *path =
        g_build_filename(g_getenv("PERFBOARD_SOURCE"), name, NULL);

    return read_file(path);
}

pid_t launcher_qemu(GSubprocess *launcher)
{
    const char *pid = g_subprocess_get_identifier(launcher);
    g_autofree char *path =
        g_strdup_printf("/proc/%s/task/%s/children", pid, pid);
    g_autofree char *children = read_file(path);
    pid_t qemu = (pid_t)g_ascii_strtoll(children, NULL, 10);

    g_assert_cmpint(qemu, >, 1);
    return qemu;
}

char *read_until(GInputStream *stream, const char *text)
{
    struct pollfd watch = {
        g_file_descriptor_based_get_fd(G_FILE_DESCRIPTOR_BASED(stream)), POLLIN,
        0};
    GString *seen = g_string_new(NULL);
    char c;

    while (!g_str_has_suffix(seen->str, text)) {
        if (poll(&watch, 1, SILENCE_SECONDS * 1000) != 1 ||
            g_input_stream_read(stream, &c, 1, NULL, NULL) != 1) {
            g_error("'%s' never came after:\n%s", text, seen->str);
        }
        g_string_append_c(seen, c);
    }
    return g_string_free(seen, FALSE);
}
