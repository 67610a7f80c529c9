/*
 * A device's properties.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/board/properties.h"

#include "launcher/cli/home.h"
#include "launcher/cli/message.h"

static GArray *ask_qemu(const Arch *arch, const char *driver)
{
    g_autofree char *qemu = home_qemu(arch->name);
    g_autofree char *request = g_strconcat(driver, ",help", NULL);
    g_autoptr(GRegex) line =
        g_regex_new("^  ([^= ]+)=<(?!child<|link<)[^>]*> *(?:- +)?(.*)$",
                    G_REGEX_MULTILINE, 0, NULL);
    GArray *properties = g_array_new(false, false, sizeof(Property));
    g_autofree char *output = NULL, *errors = NULL;
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GError) error = NULL;

    if (!g_regex_match_simple("^[\\w.-]+$", driver, 0, 0)) {
        fatal("'%s' is not the name of a QEMU device", driver);
    }
    if (!g_spawn_sync(NULL, (char *[]){qemu, "-device", request, NULL}, NULL,
                      G_SPAWN_DEFAULT, NULL, NULL, &output, &errors, NULL,
                      &error)) {
        fatal("%s", error->message);
    }
    if (*errors && !*output) {
        fatal("[device %s]: %s; '%s -device help' lists the devices", driver,
              g_strchomp(errors), qemu);
    }
    for (g_regex_match(line, output, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        Property property = {g_match_info_fetch(match, 1),
                             g_match_info_fetch(match, 2)};

        g_array_append_val(properties, property);
    }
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
        g_auto(GStrv) choices = NULL;

        if (g_str_equal(property->name, name) &&
            g_regex_match_simple(": (\\w+, )+\\w+ or \\w+$", property->help, 0,
                                 0)) {
            choices = g_regex_split_simple(
                ", | or ", g_strrstr(property->help, ": ") + 2, 0, 0);
        }
        if (choices && !g_strv_contains((const char **)choices, value)) {
            fatal_unknown(name, value, (const char **)choices);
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
