/*
 * `perfboard boards`.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdio.h>

#include "launcher/commands.h"
#include "launcher/machine.h"
#include "launcher/message.h"
#include "launcher/properties.h"

static void list_boards(void)
{
    g_auto(GStrv) names = board_names();

    for (char **name = names; *name; name++) {
        const Board *board = board_load(*name);
        g_autofree char *description = board_value(board, "description");

        printf("%-18s %-8s %s\n", *name, board->arch->name, description);
    }
}

static void show_keys(const Board *board)
{
    printf("[board]\n");
    for (const char *const *key = board_keys; *key; key++) {
        g_autofree char *value = board_value(board, *key);

        if (*value) {
            printf("%s=%s\n", *key, value);
        }
    }
}

static void show_device(const Board *board, const char *driver)
{
    const GArray *properties = properties_of(board->arch, driver);

    printf("\n[device %s]\n", driver);
    for (guint i = 0; i < properties->len; i++) {
        const Property *property = &g_array_index(properties, Property, i);
        g_autofree char *value = board_property(board, driver, property->name);
        g_autofree char *setting =
            value ? g_strconcat(property->name, "=", value, NULL)
                  : g_strconcat("# ", property->name, NULL);

        printf("%-22s # %s\n", setting, property->help);
    }
}

int command_boards(const Options *options)
{
    const char *name = options->arguments[0];
    const Board *board;

    if (name && options->arguments[1]) {
        fatal("name one board at a time");
    }
    if (!name) {
        list_boards();
        return 0;
    }
    board = machine_board(options, name);
    show_keys(board);
    for (char **driver = board->drivers; *driver; driver++) {
        show_device(board, *driver);
    }
    return 0;
}
