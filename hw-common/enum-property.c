/*
 * A QOM enum whose error names the choices.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "qapi/visitor.h"

#include "hw-common/enum-property.h"

typedef struct EnumProperty {
    QEnumLookup lookup;
    int (*get)(Object *obj, Error **errp);
    void (*set)(Object *obj, int value, Error **errp);
} EnumProperty;

static void enum_property_get(Object *obj, Visitor *v, const char *name,
                              void *opaque, Error **errp)
{
    const EnumProperty *property = opaque;
    int value = property->get(obj, errp);

    visit_type_enum(v, name, &value, &property->lookup, errp);
}

static void enum_property_set(Object *obj, Visitor *v, const char *name,
                              void *opaque, Error **errp)
{
    const EnumProperty *property = opaque;
    g_autofree char *word = NULL, *choices = NULL;
    int value;

    if (DEVICE(obj)->realized) {
        qdev_prop_set_after_realize(DEVICE(obj), name, errp);
        return;
    }
    if (!visit_type_str(v, name, &word, errp)) {
        return;
    }
    value = qapi_enum_parse(&property->lookup, word, -1, NULL);
    if (value < 0) {
        choices = g_strjoinv(", ", (char **)property->lookup.array);
        error_setg(errp, "there is no %s '%s': use one of %s", name, word,
                   choices);
        return;
    }
    property->set(obj, value, errp);
}

void enum_property_add(ObjectClass *class, const char *name,
                       const char *const *words,
                       int (*get)(Object *obj, Error **errp),
                       void (*set)(Object *obj, int value, Error **errp))
{
    g_autofree char *choices = g_strjoinv("|", (char **)words);
    g_autofree char *type = g_strdup_printf("enum<%s>", choices);
    EnumProperty property = {
        {.array = words, .size = g_strv_length((char **)words)}, get, set};

    object_property_set_default_str(
        object_class_property_add(class, name, type, enum_property_get,
                                  enum_property_set, NULL,
                                  g_memdup2(&property, sizeof(property))),
        words[0]);
}
