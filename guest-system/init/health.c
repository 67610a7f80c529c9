/*
 * The kernel's log and taint, and the process list.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-system/init/health.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <syslog.h>
#include <termios.h>
#include <unistd.h>

#include "guest-system/init/support.h"

/* The console may lag behind, or be quiet; /dev/kmsg has every line at once. */
void health_kernel_log(Buffer *lines)
{
    static int fd = -1;
    char record[8192];
    ssize_t size;

    if (fd < 0) {
        fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    }
    /* EPIPE says that records were overwritten. The next read goes on. */
    while ((size = read(fd, record, sizeof(record) - 1)) > 0 ||
           (size < 0 && errno == EPIPE)) {
        char *text;

        record[size > 0 ? size : 0] = '\0';
        text = strchr(record, ';');
        if (text && (strtol(record, NULL, 10) & LOG_FACMASK) == LOG_KERN) {
            buffer_append(lines, text + 1, strcspn(text + 1, "\n"));
            buffer_append(lines, "\n", 1);
        }
    }
}

uint32_t health_taint(void)
{
    char text[32];

    return strtoul(read_text("/proc/sys/kernel/tainted", text, sizeof(text)),
                   NULL, 10);
}

static char *read_process(const char *folder, const char *file, char *text,
                          size_t size)
{
    char path[64];

    snprintf(path, sizeof(path), "%s/%s", folder, file);
    return read_text(path, text, size);
}

void health_list_tasks(void)
{
    glob_t found;

    if (glob("/proc/[0-9]*", 0, NULL, &found) != 0) {
        return;
    }
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *folder = found.gl_pathv[i];
        char name[64], stat[128], wchan[64], *state;

        read_process(folder, "cmdline", name, sizeof(name));
        read_process(folder, "stat", stat, sizeof(stat));
        read_process(folder, "wchan", wchan, sizeof(wchan));
        state = strrchr(stat, ')');
        if (*name && state && strcmp(folder, "/proc/1") != 0) {
            dprintf(STDERR_FILENO, "process %.*s %s%s\n",
                    (int)(state + 1 - stat), stat,
                    state[2] == 'R' ? "is running" : "waits in ",
                    state[2] == 'R' ? "" : wchan);
        }
    }
    globfree(&found);
    tcdrain(STDERR_FILENO);
}
