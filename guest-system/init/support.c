/*
 * What every part of the guest's init needs: messages, small files and mounts.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-system/init/support.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include "guest-system/init/protocol.h"

static void tell_list(const char *kind, const char *format, va_list args)
{
    char text[512];

    vsnprintf(text, sizeof(text), format, args);
    dprintf(STDERR_FILENO, "\n" INIT_PREFIX "%s%s\n", kind, text);
    tcdrain(STDERR_FILENO);
}

void tell(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    tell_list(INIT_NOTE, format, args);
    va_end(args);
}

void give_up(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    tell_list("", format, args);
    va_end(args);
    /* QEMU exits on a reset, which unlike power-off needs no driver. */
    reboot(RB_AUTOBOOT);
    _exit(EXIT_FAILURE);
}

int must(int result, const char *what)
{
    if (result < 0) {
        give_up("%s: %m", what);
    }
    return result;
}

char *read_text(const char *path, char *text, size_t size)
{
    int fd = open(path, O_RDONLY);
    ssize_t got = 0;

    if (fd >= 0) {
        got = read(fd, text, size - 1);
        close(fd);
    }
    text[got > 0 ? got : 0] = '\0';
    return text;
}

void lacks(const char *option)
{
    give_up("the kernel lacks %s: turn it on, or give --modules if it is a "
            "module",
            option);
}

void make_path(const char *path)
{
    char partial[PATH_MAX];

    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        snprintf(partial, sizeof(partial), "%.*s", (int)(end - path), path);
        mkdir(partial, 0755);
    }
}

void mount_at(const char *path, const char *type, const char *source,
              unsigned long flags, const char *data, const char *option)
{
    make_path(path);
    if (mount(source, path, type, flags, data) == 0 || !option) {
        return;
    }
    if (errno == ENODEV) {
        lacks(option);
    }
    give_up("cannot mount %s (%s, %s): %m", path, type, option);
}
