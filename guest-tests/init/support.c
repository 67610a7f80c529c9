/*
 * What every part of the guest's init needs: messages, and small files.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/init/support.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/reboot.h>
#include <termios.h>
#include <unistd.h>

#include "guest-tests/init/protocol.h"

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
