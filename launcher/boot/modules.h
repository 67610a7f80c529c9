/*
 * The modules that a distribution's kernel needs to boot and to drive a board.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_BOOT_MODULES_H
#define LAUNCHER_BOOT_MODULES_H

#include <glib.h>

typedef struct Module {
    char *name;
    GBytes *contents; /* not compressed */
} Module;

typedef struct Modules {
    char *release;    /* as in `uname -r`; NULL if no module is wanted */
    GPtrArray *order; /* of Module, each after those that it depends on */
} Modules;

/* @folder holds kernel/. It need not have been through depmod. */
Modules *modules_load(const char *folder);

#endif
