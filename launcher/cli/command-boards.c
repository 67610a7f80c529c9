/*
 * `perfboard boards`.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdio.h>

#include "hw-coresight/topology.h"
#include "hw-pmu/cores.h"
#include "launcher/cli/commands.h"
#include "launcher/boot/machine.h"
#include "launcher/cli/message.h"
#include "launcher/board/properties.h"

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

static void show_events(const Core *core)
{
    printf("\n%s:\nEvents. Exact ones count what the guest really did. "
           "Modelled ones "
           "come from a\nsmall timing model, and do not predict silicon. Clock "
           "ones follow the TSC. Zero\nones need hardware that the core lacks. "
           "Any other event counts 0, with a note.\n\n",
           core->name);
    for (const PmuEvent *event = core->events; event->name; event++) {
        printf("  r%-7x %-9s %-38s %s\n", event->code, pmu_event_kind(event),
               event->name, event->source);
    }
}

/* The core of the board's PMU, or NULL. */
static const Core *core_of(const Board *board)
{
    const Core *const *const lists[] = {intel_cores, arm_cores, armv9_cores};

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (const Core *const *core = lists[i]; *core; core++) {
            if (board_has(board, (*core)->device)) {
                return *core;
            }
        }
    }
    return NULL;
}

static bool is_off(const Board *board, const char *key)
{
    g_autofree char *value = board_property(board, "ete", key);

    return value &&
           g_strv_contains((const char *[]){"off", "no", "false", "n", NULL},
                           value);
}

static bool has_topology(const Board *board)
{
    return board_has(board, "coresight") ||
           (board_has(board, "ete") && !is_off(board, "ete"));
}

static void show_topology(const Board *board, char *(*draw)(const Topology *))
{
    bool has_etes = board_has(board, "ete");
    g_autofree char *given =
        board_property(board, has_etes ? "ete" : "coresight", "topology");
    const char *name = has_etes && !is_off(board, "trbe") ? NULL
                       : given                            ? given
                               : topology_names[TOPOLOGY_SHARED];
    g_autoptr(GError) error = NULL;
    g_autofree Topology *topology =
        (has_etes ? topology_new_armv9 : topology_new)(name, board_cpus(board),
                                                       &error);
    g_autofree char *drawing = NULL;

    if (!topology) {
        fatal("%s", error->message);
    }
    drawing = draw(topology);
    fputs(drawing, stdout);
}

static void describe(const Board *board)
{
    show_keys(board);
    for (char **driver = board->drivers; *driver; driver++) {
        show_device(board, *driver);
    }
    for (const Core *core = core_of(board); core; core = core->small) {
        show_events(core);
    }
    if (has_topology(board)) {
        printf(
            "\nTrace, which is exact but for its modelled cycle counts:\n\n");
        show_topology(board, topology_to_text);
    }
}

static char *trace_of(const Board *board)
{
    bool has_etes = board_has(board, "ete");
    g_autofree char *given =
        board_property(board, has_etes ? "ete" : "coresight", "topology");

    if (!has_topology(board)) {
        return g_strdup("PT, BTS");
    }
    return has_etes && !is_off(board, "trbe")
               ? g_strdup("ETE, TRBE")
               : g_strdup_printf("%s, %s ETR", has_etes ? "ETE" : "ETM",
                                 given ?: topology_names[TOPOLOGY_SHARED]);
}

/* Scripts read one board from each line, so the heading is not in the output.
 */
static void list_boards(void)
{
#define ROW "%-18s %-8s %-23s %-8s %-9s %-8s %s\n"
    g_auto(GStrv) names = board_names();

    fprintf(stderr, ROW, "Board", "Guest", "Cores", "Samples", "Branches",
            "TopDown", "Trace");
    for (char **name = names; *name; name++) {
        const Board *board = board_load(*name);
        const Core *core = core_of(board) ?: &(const Core){.name = "-"};
        g_autofree char *trace = trace_of(board);
        g_autofree char *cores = g_strjoin(
            ", ", core->name, core->small ? core->small->name : NULL, NULL);

        printf(ROW, *name, board->arch->name, cores, core->samples ?: "-",
               core->branches ?: "-", core->topdown ?: "-", trace);
    }
}

int command_boards(const Options *options)
{
    const char *name = options->arguments[0];
    const Board *board;

    if (name && options->arguments[1]) {
        fatal("name one board at a time");
    }
    if (!name && !options->dot) {
        list_boards();
        return 0;
    }
    board = machine_board(options, name);
    if (!options->dot) {
        describe(board);
    } else if (has_topology(board)) {
        show_topology(board, topology_to_dot);
    } else {
        fatal("%s has no trace topology; name a board such as coresight",
              board->name);
    }
    return 0;
}
