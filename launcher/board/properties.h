/*
 * A device's properties, as the QEMU in use lists them. QEMU is the one source
 * of the keys that a board file may give a device.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_BOARD_PROPERTIES_H
#define LAUNCHER_BOARD_PROPERTIES_H

#include <glib.h>

#include "launcher/board/arch.h"

typedef struct Property {
    char *name;
    char *help;    /* with its default; may be empty */
    GStrv choices; /* of an enum; otherwise NULL */
} Property;

/* An array of Property that lasts as long as the program. */
const GArray *properties_of(const Arch *arch, const char *driver);

/* Fail if the property is an enum, and @value is none of its choices. */
void property_check(const Arch *arch, const char *driver, const char *name,
                    const char *value);

GStrv property_names(const Arch *arch, const char *driver);

#endif
