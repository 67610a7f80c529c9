/*
 * Taking a snapshot of a booting guest, through QMP.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/session/saver.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#include "launcher/board/qmp.h"
#include "launcher/boot/qemu-command.h"
#include "launcher/boot/unpack.h"
#include "launcher/cli/message.h"

#define CONTINUE "{'execute': 'cont'}"

static void tell(const Saver *saver, const char *commands)
{
    send(saver->monitor, commands, strlen(commands), MSG_NOSIGNAL);
}

int saver_start(Saver *saver)
{
    int pair[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0,
                   pair) < 0) {
        fatal("cannot make a socket: %s", g_strerror(errno));
    }
    *saver = (Saver){pair[0], file_in_memory(NULL), g_string_new(NULL)};
    tell(saver, "{'execute': 'qmp_capabilities'}"
                "{'execute': 'migrate-set-capabilities', 'arguments': "
                "{'capabilities': [{'capability': 'events', 'state': true}]}}"
                "{'execute': 'migrate-set-parameters', 'arguments': "
                "{'max-bandwidth': 1000000000000}}" CONTINUE);
    return pair[1];
}

static void drop_file(Saver *saver)
{
    if (saver->file >= 0) {
        close(saver->file);
        saver->file = -1;
    }
}

void saver_finish(Saver *saver)
{
    if (saver->file >= 0) {
        tell(saver, CONTINUE);
    }
    drop_file(saver);
}

static bool take_line(Saver *saver, const char *line)
{
    g_autoptr(JsonReader) reader = qmp_read_line(line);
    const char *event = reader ? qmp_string(reader, "event") : NULL;
    const char *status = NULL;

    if (!reader) {
        return false;
    }
    if (saver->file < 0) {
        /* QEMU tells of a migration's end a moment before it takes a `cont`. */
        if (json_reader_read_member(reader, "error")) {
            tell(saver, CONTINUE);
        }
        return false;
    }
    if (g_strcmp0(event, "STOP") == 0) {
        g_autofree char *migrate =
            g_strdup_printf("{'execute': 'migrate', 'arguments': "
                            "{'uri': 'file:/proc/self/fd/%d'}}",
                            QEMU_FD_SNAPSHOT);

        tell(saver, migrate);
    } else if (g_strcmp0(event, "MIGRATION") == 0) {
        json_reader_read_member(reader, "data");
        status = qmp_string(reader, "status");
    } else if (json_reader_read_member(reader, "error")) {
        status = "failed";
    }
    if (g_strcmp0(status, "failed") == 0) {
        saver_finish(saver);
    }
    return g_strcmp0(status, "completed") == 0;
}

bool saver_move(Saver *saver)
{
    char chunk[4096], *end;
    ssize_t size = read(saver->monitor, chunk, sizeof(chunk));
    bool whole = false;

    if (size == 0 || (size < 0 && errno != EAGAIN)) {
        saver_clear(saver);
        return false;
    }
    g_string_append_len(saver->text, chunk, MAX(size, 0));
    while ((end = strchr(saver->text->str, '\n'))) {
        *end = '\0';
        whole |= take_line(saver, saver->text->str);
        g_string_erase(saver->text, 0, end + 1 - saver->text->str);
    }
    return whole;
}

void saver_clear(Saver *saver)
{
    if (saver->monitor >= 0) {
        drop_file(saver);
        close(saver->monitor);
        g_string_free(saver->text, true);
        saver->monitor = -1;
    }
}
