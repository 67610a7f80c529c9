/*
 * The command line.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/cli/options.h"

#include "launcher/cli/message.h"

#define MAX_TIMEOUT (7 * 24 * 3600)

static Options options;

/* File names are the one kind of argument that GLib passes on as bytes. */
#define TEXT(name, field, what, help)                                 \
    {                                                                 \
        name, 0, 0, G_OPTION_ARG_FILENAME, &options.field, help, what \
    }
#define LIST(name, field, what, help)                                       \
    {                                                                       \
        name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.field, help, what \
    }
#define FLAG(name, field, help)                                   \
    {                                                             \
        name, 0, 0, G_OPTION_ARG_NONE, &options.field, help, NULL \
    }

static gboolean take_gdb(G_GNUC_UNUSED const char *name, const char *value,
                         G_GNUC_UNUSED void *data, G_GNUC_UNUSED GError **error)
{
    options.gdb = g_strdup(value ? value : "0");
    return true;
}

static const struct {
    unsigned sets;
    GOptionEntry entry;
} table[] = {
    {OPTIONS_BOARD, TEXT("board", board, "NAME|FILE",
                         "The board; `perfboard boards` lists them")},
    {OPTIONS_GUEST | OPTIONS_DRAW,
     TEXT("cpus", cpus, "N", "The number of CPUs, from 1 to 16")},
    {OPTIONS_GUEST,
     TEXT("memory", memory, "SIZE", "The memory, from 128M to 64G")},
    {OPTIONS_GUEST | OPTIONS_DRAW,
     LIST("set", settings, "KEY=VALUE", "Override a key of the board")},
    {OPTIONS_GUEST,
     TEXT("kernel", kernel, "NAME|PATH",
          "patched, stock, debug, a control, or your image or folder")},
    {OPTIONS_GUEST, TEXT("modules", modules, "DIR",
                         "Your kernel's modules: the folder with kernel/")},
    {OPTIONS_GUEST, LIST("append", append, "ARGS", "More kernel parameters")},
    {OPTIONS_GUEST,
     TEXT("perf", perf, "PATH",
          "Your perf: a program, or what `perfboard perf` made")},
    {OPTIONS_GUEST,
     LIST("package", packages, "NAME", "Add a Debian 13 package to the guest")},
    {OPTIONS_GUEST,
     TEXT("root", root, "DIR", "Boot this root tree, copy-on-write")},
    {OPTIONS_GUEST, LIST("share", shares, "DIR[:ro]", "Share another folder")},
    {OPTIONS_GUEST,
     LIST("env", environment, "K=V", "Set a variable in the guest")},
    {OPTIONS_GUEST, FLAG("net", net, "Let the guest reach the host's network")},
    {OPTIONS_RUN,
     LIST("forward", forwards, "PORT[:GUEST]",
          "Forward a TCP port of the host's loopback; implies --net")},
    {OPTIONS_RUN, FLAG("no-snapshot", no_snapshot,
                       "Boot the kernel, and use no cached snapshot")},
    {OPTIONS_RUN, FLAG("user", user, "Run as a plain user, not as root")},
    {OPTIONS_RUN, FLAG("deterministic", deterministic,
                       "One CPU and a clock driven by instructions")},
    {OPTIONS_RUN, TEXT("trace-truth", trace_truth, "DIR",
                       "Save what each CPU executed, and the trace of it")},
    {OPTIONS_GUEST, TEXT("timeout", timeout, "SECONDS",
                         "Give up on the run, or on each test, after this")},
    {OPTIONS_GUEST,
     TEXT("console", console, "FILE", "Save the kernel's whole console")},
    {OPTIONS_GUEST, FLAG("allow-warnings", allow_warnings,
                         "Do not fail because the kernel warned")},
    {OPTIONS_GUEST | OPTIONS_BISECT,
     FLAG("bisect", bisect, "Exit with the statuses of `git bisect run`")},
    {OPTIONS_GUEST,
     TEXT("qemu", qemu, "PATH", "Your build of our QEMU, or its folder")},
    {OPTIONS_GUEST,
     LIST("qemu-arg", qemu_args, "ARG", "Add one argument to QEMU's")},
    {OPTIONS_RUN,
     {"gdb", 0, G_OPTION_FLAG_OPTIONAL_ARG | G_OPTION_FLAG_FILENAME,
      G_OPTION_ARG_CALLBACK, take_gdb,
      "Wait for gdb on a loopback port or a Unix socket", "[PORT|PATH]"}},
    {OPTIONS_RUN, FLAG("dry-run", dry_run, "Print the QEMU command and stop")},

    {OPTIONS_TEST, FLAG("list", list, "Name the tests and run none")},
    {OPTIONS_TEST, FLAG("slow", slow, "Include the slow tests")},
    {OPTIONS_TEST, TEXT("shard", shard, "I/N", "Run the Ith of N parts")},
    {OPTIONS_TEST, TEXT("junit", junit, "FILE", "Also write a JUnit report")},
    {OPTIONS_TEST, TEXT("jobs", jobs, "N", "Run N guests side by side")},
    {OPTIONS_TEST, TEXT("repeat", repeat, "N", "Run each test N times")},
    {OPTIONS_TEST,
     FLAG("controls", controls,
          "Show each kernel change's tests failing on a kernel without it")},
    {OPTIONS_TEST,
     TEXT("like", like, "NAME", "Expect of your kernel what NAME does")},
    {OPTIONS_TEST,
     TEXT("catalogue", catalogue, "FILE", "Run your tests instead of ours")},
    {OPTIONS_TEST, FLAG("allow-skips", allow_skips,
                        "Pass although some, but not all, tests skipped")},
    {OPTIONS_TEST,
     FLAG("verbose", verbose, "Show the output of passing tests too")},

    {OPTIONS_DRAW, FLAG("dot", dot, "Draw the trace topology for Graphviz")},
    {OPTIONS_TREE, TEXT("tree", tree, "DIR", "Your Linux source tree")},
    {OPTIONS_CONFIG,
     LIST("config", configs, "FRAGMENT", "Add a file of Kconfig settings")},
    {OPTIONS_CONFIG,
     FLAG("headers", headers,
          "Print the folder for building the default kernel's modules")},
};

/* GLib's message names the word that it did not know. Find it again. */
static void suggest_option(const Subcommand *subcommand, char **argv,
                           const char *message)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) known = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        if (table[i].sets & subcommand->option_sets) {
            g_autofree char *name =
                g_strconcat("--", table[i].entry.long_name, NULL);

            g_strv_builder_add(builder, name);
        }
    }
    known = g_strv_builder_end(builder);
    for (; *argv; argv++) {
        if (**argv == '-' && g_str_has_suffix(message, *argv)) {
            (*argv)[strcspn(*argv, "=")] = '\0';
            fatal_unknown("option", *argv, (const char **)known);
        }
    }
}

const Options *options_parse(const Subcommand *subcommand, char **argv)
{
    g_autoptr(GOptionContext) context =
        g_option_context_new(subcommand->arguments);
    g_autofree char *name = g_strconcat("perfboard ", subcommand->name, NULL);
    g_autoptr(GError) error = NULL;
    GStrv rest = g_strdupv(argv);

    g_set_prgname(name);
    g_option_context_set_summary(context, subcommand->summary);
    g_option_context_set_description(context, subcommand->examples);
    /* A command's own options are not ours. */
    g_option_context_set_strict_posix(
        context, (subcommand->option_sets & OPTIONS_RUN) != 0);
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        if (table[i].sets & subcommand->option_sets) {
            g_option_context_add_main_entries(
                context, (GOptionEntry[]){table[i].entry, G_OPTION_ENTRY_NULL},
                NULL);
        }
    }
    if (!g_option_context_parse_strv(context, &rest, &error)) {
        if (error->code == G_OPTION_ERROR_UNKNOWN_OPTION) {
            suggest_option(subcommand, argv, error->message);
        }
        fatal("%s; see '%s --help'", error->message, name);
    }
    options.arguments = rest + 1 + (g_strcmp0(rest[1], "--") == 0);
    if (!subcommand->arguments && *options.arguments) {
        fatal("unexpected argument '%s'; see '%s --help'", *options.arguments,
              name);
    }
    return &options;
}

unsigned options_timeout(const Options *given)
{
    return given->timeout
               ? parse_number("--timeout", given->timeout, 1, MAX_TIMEOUT)
               : 0;
}
