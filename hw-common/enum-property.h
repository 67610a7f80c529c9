/*
 * A property that takes one of a few words. QMP gives the choices only of enums
 * in QEMU's own schema, so ours have them in the name of their type:
 * enum<a|b|c>.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_COMMON_ENUM_PROPERTY_H
#define HW_COMMON_ENUM_PROPERTY_H

#include "qom/object.h"

/* @words ends with NULL. The first is the default. */
void enum_property_add(ObjectClass *class, const char *name,
                       const char *const *words,
                       int (*get)(Object *obj, Error **errp),
                       void (*set)(Object *obj, int value, Error **errp));

#endif
