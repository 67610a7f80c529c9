/*
 * Notices which recording perf reads or writes, by the files that it opens.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-system/perf/recording.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "guest-system/perf/perf-streams.h"

#define MAGIC "PERFILE2"

/* The first that perf opened to read, and the first that it created. */
static char input[PATH_MAX], output[PATH_MAX];
static pid_t writer;

/* Reading a file of /proc or /sys may change it, and those have no blocks. */
static bool is_recording(int fd)
{
    char magic[sizeof(MAGIC)] = "";
    struct stat status;

    return fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_blocks && pread(fd, magic, strlen(MAGIC), 0) > 0 &&
           strcmp(magic, MAGIC) == 0;
}

int open64(const char *path, int flags, ...)
{
    mode_t mode;
    va_list args;
    int fd;

    va_start(args, flags);
    mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE
               ? va_arg(args, mode_t)
               : 0;
    va_end(args);
    fd = openat(AT_FDCWD, path, flags, mode);
    if (fd < 0) {
        return fd;
    }
    /* perf creates nothing but a recording with just these flags. */
    if ((flags & ~O_CLOEXEC) == (O_CREAT | O_RDWR | O_TRUNC) && !*output) {
        writer = realpath(path, output) ? getpid() : 0;
    } else if (!(flags & O_CREAT) && !*input && is_recording(fd)) {
        realpath(path, input);
    }
    return fd;
}

/* What _FORTIFY_SOURCE makes of an open() whose flags are not constant. */
int open_checked(const char *path, int flags) __asm__("__open64_2");

int open_checked(const char *path, int flags)
{
    return open64(path, flags, 0);
}

FILE *fopen64(const char *path, const char *mode)
{
    FILE *(*next)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen64");
    const char *vdsos = getenv(VDSOS_VARIABLE);
    FILE *kept = *input && *mode == 'r' ? jit_maps_open(input, path) : NULL;

    if (vdsos && strcmp(path, "/proc/self/maps") == 0) {
        return vdso_open_maps(input, vdsos);
    }
    return kept ? kept : next(path, mode);
}

__attribute__((destructor)) static void finish_recording(void)
{
    int fd = writer == getpid() && !*input
                 ? openat(AT_FDCWD, output, O_RDONLY | O_NONBLOCK)
                 : -1;

    if (is_recording(fd)) {
        jit_maps_keep(output);
    }
}
