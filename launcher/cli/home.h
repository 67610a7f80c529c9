/*
 * The folder that holds the launcher with all that it runs: the build folder,
 * or lib/perfboard once installed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_CLI_HOME_H
#define LAUNCHER_CLI_HOME_H

#include <glib.h>
#include <stdbool.h>

G_GNUC_PRINTF(1, 2) char *home_path(const char *format, ...);

/* A folder of the user's cache, made if it can be. */
char *cache_folder(const char *name);

/* Text that changes whenever the file at @path does. */
char *file_identity(const char *path);

/* Whether home is a build folder that this user can build in. */
bool home_can_build(void);

/* The path of something built for @arch. It is built now if it is missing. */
G_GNUC_PRINTF(2, 3)
char *home_product(const char *arch, const char *format, ...);

/* Have home_qemu() give the user's: a program, or a folder. NULL for ours. */
void home_use_qemu(const char *given);

/* The QEMU that runs the guests of @arch. */
char *home_qemu(const char *arch);

/*
 * Run a script of scripts/steps with @args and then @more, which may be NULL.
 * Returns the path that it prints, or NULL after it has said why it failed.
 */
char *home_step(const char *step, const char *const *args, char *const *more);

#endif
