/*
 * The subcommands. Each returns the launcher's exit status.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_CLI_COMMANDS_H
#define LAUNCHER_CLI_COMMANDS_H

#include "launcher/cli/options.h"

int command_run(const Options *options);
int command_exec(const Options *options);
int command_shell(const Options *options);
int command_test(const Options *options);
int command_boards(const Options *options);
int command_kernel(const Options *options);
int command_perf(const Options *options);

#endif
