/*
 * One question to QEMU. All requests wait on its input before it starts.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/board/qmp.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "launcher/cli/message.h"

#define QUESTION_ID "question"

JsonReader *qmp_read_line(const char *line)
{
    g_autoptr(JsonNode) node = json_from_string(line, NULL);

    return node ? json_reader_new(node) : NULL;
}

const char *qmp_string(JsonReader *reader, const char *member)
{
    const char *value = json_reader_read_member(reader, member)
                            ? json_reader_get_string_value(reader)
                            : NULL;

    json_reader_end_member(reader);
    return value;
}

gint64 qmp_number(JsonReader *reader, const char *member)
{
    gint64 value = json_reader_read_member(reader, member)
                       ? json_reader_get_int_value(reader)
                       : 0;

    json_reader_end_member(reader);
    return value;
}

static int write_requests(const char *command, const char *argument,
                          const char *value)
{
    g_autoptr(JsonNode) node = json_node_init_string(json_node_alloc(), value);
    g_autofree char *quoted = json_to_string(node, FALSE);
    int fd = memfd_create("qmp", MFD_CLOEXEC);

    if (dprintf(fd,
                "{'execute': 'qmp_capabilities'}"
                "{'execute': '%s', 'arguments': {'%s': %s}, 'id': '" QUESTION_ID
                "'}"
                "{'execute': 'quit'}\n",
                command, argument, quoted) < 0) {
        fatal("cannot write a question for QEMU: %s", g_strerror(errno));
    }
    lseek(fd, 0, SEEK_SET);
    return fd;
}

JsonReader *qmp_ask(const char *qemu, const char *command, const char *argument,
                    const char *value)
{
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_autofree char *output = NULL, *errors = NULL;
    g_autoptr(GSubprocess) process = NULL;
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) lines = NULL;

    g_subprocess_launcher_take_stdin_fd(
        launcher, write_requests(command, argument, value));
    process = g_subprocess_launcher_spawn(
        launcher, &error, qemu, "-machine", "none", "-nodefaults",
        "-no-user-config", "-display", "none", "-qmp", "stdio", NULL);
    if (!process || !g_subprocess_communicate_utf8(process, NULL, NULL, &output,
                                                   &errors, &error)) {
        fatal("%s", error->message);
    }
    lines = g_strsplit(output, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autoptr(JsonReader) reply = qmp_read_line(*line);

        if (reply && g_strcmp0(qmp_string(reply, "id"), QUESTION_ID) == 0) {
            return g_steal_pointer(&reply);
        }
    }
    fatal("%s gave no answer over QMP%s%s", qemu, *errors ? ": " : "",
          g_strchomp(errors));
}
