/*
 * `perfboard kernel` and `perfboard perf`: builds of the user's Linux tree.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdio.h>

#include "launcher/cli/commands.h"
#include "launcher/cli/home.h"
#include "launcher/boot/machine.h"
#include "launcher/cli/message.h"

static char *default_headers(const Options *options, const Arch *arch)
{
    g_autofree char *image = NULL;

    if (options->tree || options->configs) {
        fatal("--headers is for the default kernel; the build folder of your "
              "--tree serves for its modules");
    }
    image = home_step("kernel",
                      (const char *[]){arch->name, DEFAULT_KERNEL, NULL}, NULL);
    if (!image) {
        fatal_said();
    }
    return g_strconcat(image, ".headers", NULL);
}

int command_kernel(const Options *options)
{
    const Board *board = machine_board(options, options->board);
    g_autofree char *folder =
        options->headers
            ? default_headers(options, board->arch)
            : kernel_build_tree(options->tree, board->arch, options->configs);

    puts(folder);
    return 0;
}

int command_perf(const Options *options)
{
    const Board *board = machine_board(options, options->board);
    g_autofree char *image = NULL;

    kernel_check_tree(options->tree);
    image = home_step("own-perf",
                      (const char *[]){board->arch->name, options->tree, NULL},
                      NULL);
    if (!image) {
        return STATUS_FAILED;
    }
    puts(image);
    return 0;
}
