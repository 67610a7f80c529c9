/*
 * A device's properties.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/board/properties.h"

#include "launcher/board/qmp.h"
#include "launcher/cli/home.h"
#include "launcher/cli/message.h"

/* See hw-common/enum-property.h. */
#define ENUM_PREFIX "enum<"

/* QEMU's -device knows a few short names, and QMP does not. */
static char *type_name(const char *driver)
{
    if (g_regex_match_simple("^virtio-(9p|blk|rng|serial)$", driver, 0, 0)) {
        return g_strconcat(driver, "-pci", NULL);
    }
    return g_strdup(g_str_equal(driver, "ahci") ? "ich9-ahci" : driver);
}

/* As a board file would have it, or NULL. */
static char *default_value(JsonReader *entry)
{
    JsonNode *node = json_reader_read_member(entry, "default-value")
                         ? json_reader_get_value(entry)
                         : NULL;
    GType type = node ? json_node_get_value_type(node) : G_TYPE_INVALID;

    json_reader_end_member(entry);
    if (type == G_TYPE_BOOLEAN) {
        return g_strdup(json_node_get_boolean(node) ? "on" : "off");
    }
    if (type == G_TYPE_STRING) {
        return json_node_dup_string(node);
    }
    return node ? json_to_string(node, FALSE) : NULL;
}

static void add_property(GArray *properties, JsonReader *entry)
{
    const char *type = qmp_string(entry, "type");
    g_autofree char *value = default_value(entry);
    GString *help;
    Property property = {.name = g_strdup(qmp_string(entry, "name"))};

    /* A board file cannot name another object. */
    if (!property.name || !type || g_str_has_prefix(type, "child<") ||
        g_str_has_prefix(type, "link<")) {
        g_free(property.name);
        return;
    }
    help = g_string_new(qmp_string(entry, "description"));
    if (value) {
        g_string_append_printf(help, " (default: %s)", value);
    }
    property.help = g_strchug(g_string_free(help, false));
    if (g_str_has_prefix(type, ENUM_PREFIX)) {
        const char *words = type + strlen(ENUM_PREFIX);
        g_autofree char *list = g_strndup(words, strcspn(words, ">"));

        property.choices = g_strsplit(list, "|", -1);
    }
    g_array_append_val(properties, property);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const Property *)a)->name, ((const Property *)b)->name);
}

static GArray *ask_qemu(const Arch *arch, const char *driver)
{
    g_autofree char *qemu = home_qemu(arch->name), *type = type_name(driver);
    GArray *properties = g_array_new(false, false, sizeof(Property));
    g_autoptr(JsonReader) reply = NULL;

    if (!g_regex_match_simple("^[\\w.-]+$", driver, 0, 0)) {
        fatal("'%s' is not the name of a QEMU device", driver);
    }
    reply = qmp_ask(qemu, "device-list-properties", "typename", type);
    if (json_reader_read_member(reply, "error")) {
        fatal("[device %s]: %s; '%s -device help' lists the devices", driver,
              qmp_string(reply, "desc"), qemu);
    }
    json_reader_end_member(reply);
    json_reader_read_member(reply, "return");
    for (int i = 0; i < json_reader_count_elements(reply); i++) {
        json_reader_read_element(reply, i);
        add_property(properties, reply);
        json_reader_end_element(reply);
    }
    g_array_sort(properties, by_name);
    return properties;
}

const GArray *properties_of(const Arch *arch, const char *driver)
{
    static GHashTable *asked;
    g_autofree char *key = g_strconcat(arch->name, " ", driver, NULL);

    if (!asked) {
        asked = g_hash_table_new(g_str_hash, g_str_equal);
    }
    if (!g_hash_table_contains(asked, key)) {
        g_hash_table_insert(asked, g_strdup(key), ask_qemu(arch, driver));
    }
    return g_hash_table_lookup(asked, key);
}

void property_check(const Arch *arch, const char *driver, const char *name,
                    const char *value)
{
    const GArray *properties = properties_of(arch, driver);

    for (guint i = 0; i < properties->len; i++) {
        const Property *property = &g_array_index(properties, Property, i);
        const char **choices = (const char **)property->choices;

        if (g_str_equal(property->name, name) && choices &&
            !g_strv_contains(choices, value)) {
            fatal_unknown(name, value, choices);
        }
    }
}

GStrv property_names(const Arch *arch, const char *driver)
{
    const GArray *properties = properties_of(arch, driver);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    for (guint i = 0; i < properties->len; i++) {
        g_strv_builder_add(names, g_array_index(properties, Property, i).name);
    }
    return g_strv_builder_end(names);
}
