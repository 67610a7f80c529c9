/*
 * From the command line to the parts of a guest.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/boot/machine.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "launcher/cli/home.h"
#include "launcher/board/key-file.h"
#include "launcher/cli/message.h"
#include "launcher/boot/unpack.h"

#define PLAIN_USER 1000
#define MAX_SHARES 16
#define MAX_EVENT_LIST ((size_t)256 * 1024)
#define EROFS_MAGIC_OFFSET 1024
#define EROFS_MAGIC 0xe0f5e1e2
#define GUEST_PATH                                                  \
    "/opt/perfboard/tests:/opt/perfboard/perf/bin:/usr/local/sbin:" \
    "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

/* Folders that the guest cannot lend to a share. */
#define GUEST_OWNS                                               \
    "^/($|(bin|sbin|lib|lib64|etc|proc|sys|opt/perfboard)(/|$)|" \
    "(opt|usr)$|usr/(?!local|src)|dev($|/(?!shm)))"

Board *machine_board(const Options *options, const char *name)
{
    Board *board;

    home_use_qemu(options->qemu);
    board = board_load(name ? name : arch_x86_64.default_board);
    board_apply(board, options->settings);
    if (options->cpus) {
        board_set(board, "cpus", options->cpus);
    }
    if (options->memory) {
        board_set(board, "memory", options->memory);
    }
    if (options->deterministic) {
        if (options->cpus && board_cpus(board) != 1) {
            fatal("--deterministic runs one CPU; leave out --cpus");
        }
        board_set(board, "cpus", "1");
        board_set(board, "icount", "shift=2,sleep=off");
    }
    if (options->trace_truth) {
        if (!board_has(board, "coresight")) {
            fatal("--trace-truth needs trace; try --board coresight");
        }
        board_set(board, "truth-dir", options->trace_truth);
    }
    return board;
}

static char *real_folder(const char *what, const char *path)
{
    char *real = realpath(path, NULL);
    g_autofree char *inside = real ? g_strconcat(real, "/.", NULL) : NULL;

    if (!real || access(inside, R_OK) < 0) {
        fatal("cannot use '%s' as %s: %s", path, what, g_strerror(errno));
    }
    return real;
}

static char *add_share(Machine *machine, const char *path, bool read_only)
{
    Share share = {real_folder("a shared folder", path), NULL, read_only};
    bool taken = g_regex_match_simple(GUEST_OWNS, share.host, G_REGEX_RAW, 0);

    share.guest = g_strconcat(taken ? "/host" : "", share.host, NULL);
    for (guint i = 0; i < machine->shares->len; i++) {
        Share *other = &g_array_index(machine->shares, Share, i);

        if (g_str_equal(other->guest, share.guest)) {
            g_free(share.host);
            g_free(share.guest);
            return other->guest;
        }
    }
    g_array_append_val(machine->shares, share);
    return share.guest;
}

static int compare_shares(const void *a, const void *b)
{
    return strcmp(((const Share *)a)->guest, ((const Share *)b)->guest);
}

static void find_shares(Machine *machine, bool share_current_folder)
{
    const Options *options = machine->options;

    machine->shares = g_array_new(false, false, sizeof(Share));
    if (options->shares && g_strv_length(options->shares) > MAX_SHARES) {
        fatal("--share is given more than %d times; share a common parent",
              MAX_SHARES);
    }
    for (char **given = options->shares; given && *given; given++) {
        bool read_only = g_str_has_suffix(*given, ":ro");
        g_autofree char *path =
            g_strndup(*given, strlen(*given) - (read_only ? strlen(":ro") : 0));

        add_share(machine, path, read_only);
    }
    if (share_current_folder) {
        machine->folder = add_share(machine, ".", false);
    }
    if (machine->modules && machine->modules->release) {
        Share share = {
            real_folder("--modules", options->modules),
            g_strconcat("/lib/modules/", machine->modules->release, NULL),
            true,
        };

        g_array_append_val(machine->shares, share);
    }
    g_array_sort(machine->shares, compare_shares);
}

static GStrv make_environment(const Options *options)
{
    GStrv environment = g_strdupv((char *[]){
        "PATH=" GUEST_PATH,
        "LANG=C.UTF-8",
        options->user ? "HOME=/home/user" : "HOME=/root",
        options->user ? "USER=user" : "USER=root",
        NULL,
    });

    for (char **given = options->environment; given && *given; given++) {
        g_auto(GStrv) parts = g_strsplit(*given, "=", 2);

        if (g_strv_length(parts) != 2 || !*parts[0]) {
            fatal("--env is '%s'; write NAME=VALUE", *given);
        }
        environment = g_environ_setenv(environment, parts[0], parts[1], true);
    }
    return environment;
}

static void take_own_perf(Machine *machine, const char *given)
{
    const Arch *arch = machine->board->arch;
    g_autoptr(GBytes) file = file_map("perf", given);
    g_autofree char *other = g_strconcat("-", arch->other->name, ".img", NULL);
    const Elf64_Ehdr *elf = g_bytes_get_region(file, sizeof(*elf), 0, 1);
    const uint32_t *magic =
        g_bytes_get_region(file, sizeof(*magic), EROFS_MAGIC_OFFSET, 1);
    bool is_program = elf && memcmp(elf->e_ident, ELFMAG, SELFMAG) == 0;

    if (!is_program && !(magic && *magic == EROFS_MAGIC)) {
        fatal("%s is not a perf: give a program, or the path that "
              "`perfboard perf` prints",
              given);
    }
    if (is_program ? elf->e_machine != arch->elf_machine
                   : g_str_has_suffix(given, other)) {
        fatal("%s is not built for %s: give --board, both here and to "
              "`perfboard perf`",
              given, arch->name);
    }
    if (is_program) {
        machine->own_perf = g_steal_pointer(&file);
    } else {
        machine->perf_image = g_strdup(given);
    }
}

static char *find_root_image(const Options *options, const char *arch)
{
    char *image;

    if (!options->packages) {
        return home_product(arch, "root-%s.img", arch);
    }
    if (options->root) {
        fatal("--package adds to our root tree, so it cannot go with --root");
    }
    for (char **name = options->packages; *name; name++) {
        if (!g_regex_match_simple("^[a-z0-9][a-z0-9+.-]+\\z", *name,
                                  G_REGEX_RAW, 0)) {
            fatal("'%s' is not the name of a Debian package; give --package "
                  "once for each",
                  *name);
        }
    }
    image =
        home_step("root", (const char *[]){arch, "", NULL}, options->packages);
    if (!image) {
        fatal_said();
    }
    return image;
}

static char *load_event_names(const char *arch)
{
    g_autofree char *path = home_product(arch, "events-%s.txt", arch);

    return text_load("event list", path, MAX_EVENT_LIST);
}

static int open_console(const char *path)
{
    int fd =
        open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);

    if (fd < 0) {
        fatal("cannot write the console to %s: %s", path, g_strerror(errno));
    }
    return fd;
}

Machine *machine_new(const Options *options, const Board *board,
                     const char *kernel, bool share_current_folder)
{
    const char *arch = board->arch->name;
    Machine *machine = g_new0(Machine, 1);

    machine->options = options;
    machine->board = board;
    machine->environment = make_environment(options);
    if (options->user) {
        machine->uid = PLAIN_USER;
        /* Files that it creates keep their group on the host. */
        machine->gid = getegid();
    }
    if (options->root) {
        machine->own_root = real_folder("a root tree", options->root);
    }
    if (options->modules) {
        static const Modules *modules; /* one load serves every machine */

        modules = modules ? modules : modules_load(options->modules);
        machine->modules = modules;
    }
    find_shares(machine, share_current_folder);
    if (options->perf) {
        take_own_perf(machine, options->perf);
    }
    if (options->qemu) {
        machine->qemu = home_qemu(arch);
    }

    /* What may take a build comes after all that can be refused at once. */
    machine->kernel = kernel_find(kernel ? kernel : DEFAULT_KERNEL, board->arch,
                                  options->bisect);
    machine->root_image = find_root_image(options, arch);
    if (!machine->perf_image) {
        machine->perf_image = kernel_perf(
            options->like ? options->like : machine->kernel->name, board->arch);
    }
    if (!machine->qemu) {
        machine->qemu = home_qemu(arch);
    }
    machine->init = home_product(arch, "init-%s", arch);
    machine->event_names = load_event_names(arch);
    machine->tests_image = home_product(arch, "tests-%s.img", arch);
    machine->console = options->console && !options->dry_run
                           ? open_console(options->console)
                           : -1;
    return machine;
}
