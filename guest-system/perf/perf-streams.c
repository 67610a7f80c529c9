/*
 * Makes the launcher's streams look to perf like devices, so that perf.data
 * stays its default. init marks those pipes with the sticky bit; any other pipe
 * is the user's, and stays a pipe.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-system/perf/perf-streams.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The programs that perf starts get the environment that it was given. */
__attribute__((constructor)) static void leave_preload_list(void)
{
    const char *list = getenv("LD_PRELOAD");
    const char *users = list ? strchr(list, ':') : NULL;

    if (!list || strncmp(list, PERF_STREAMS, strlen(PERF_STREAMS)) != 0) {
        return;
    }
    if (users) {
        setenv("LD_PRELOAD", users + 1, 1);
    } else {
        unsetenv("LD_PRELOAD");
    }
}

int fstat64(int fd, struct stat64 *status)
{
    int result = fstatat64(fd < 0 ? -1 : fd, "", status, AT_EMPTY_PATH);

    if (result == 0 && S_ISFIFO(status->st_mode) && status->st_mode & S_ISVTX) {
        status->st_mode ^= S_IFIFO ^ S_IFCHR;
    }
    return result;
}

/* The two structs are the same on a 64-bit guest. */
int fstat(int fd, struct stat *status)
{
    return fstat64(fd, (struct stat64 *)status);
}
