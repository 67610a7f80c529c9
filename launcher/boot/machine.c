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
#include <sys/utsname.h>
#include <unistd.h>

#include "guest-system/init/protocol.h"
#include "launcher/cli/home.h"
#include "launcher/board/key-file.h"
#include "launcher/cli/message.h"
#include "launcher/boot/unpack.h"

#define PLAIN_USER 1000
#define MAX_EVENT_LIST ((size_t)256 * 1024)
#define EROFS_MAGIC_OFFSET 1024
#define EROFS_MAGIC 0xe0f5e1e2
#define GUEST_PATH                                                  \
    "/opt/perfboard/tests:/opt/perfboard/perf/bin:/usr/local/sbin:" \
    "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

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
        if (!board_knows(board, "truth-dir")) {
            fatal("--trace-truth needs trace; try --board coresight");
        }
        board_set(board, "truth-dir", options->trace_truth);
    }
    return board;
}

static bool is_host_arch(const Arch *arch)
{
    struct utsname host;

    return uname(&host) == 0 && g_str_equal(host.machine, arch->name);
}

static void find_shares(Machine *machine)
{
    const Options *options = machine->options;
    Shares *shares = &machine->shares;
    bool host_root = machine->purpose == PURPOSE_EXEC && !options->root &&
                     !options->packages && is_host_arch(machine->board->arch);

    if (options->root || host_root) {
        machine->own_root =
            real_folder("a root tree", host_root ? "/" : options->root);
    }
    shares_init(shares, options->shares, host_root);
    if (machine->purpose == PURPOSE_EXEC) {
        machine->folder = shares_add_project(shares, *options->arguments);
    } else if (machine->purpose != PURPOSE_SELFTESTS) {
        machine->folder = shares_add_current(shares);
    }
    if (machine->modules && machine->modules->release) {
        g_autofree char *folder = real_folder("--modules", options->modules);
        g_autofree char *place =
            g_strconcat("/lib/modules/", machine->modules->release, NULL);

        shares_put(shares, folder, place, SHARE_READ);
    }
}

static char *describe_network(const Options *options)
{
    GString *network;

    if (!options->net && !options->forwards) {
        return NULL;
    }
    if (options->deterministic) {
        fatal("a network is not deterministic; leave out --net and --forward");
    }
    network = g_string_new("user,id=net");
    for (char **given = options->forwards; given && *given; given++) {
        g_auto(GStrv) ports = g_strsplit(*given, ":", 2);
        const char *host = ports[0] ? ports[0] : "";
        const char *guest = ports[0] && ports[1] ? ports[1] : host;

        g_string_append_printf(network, ",hostfwd=tcp:127.0.0.1:%u",
                               parse_number("--forward", host, 1, G_MAXUINT16));
        g_string_append_printf(
            network, "-:%u", parse_number("--forward", guest, 1, G_MAXUINT16));
    }
    return g_string_free(network, false);
}

static GStrv make_environment(const Options *options, Purpose purpose)
{
    char *ours[] = {
        "PATH=" GUEST_PATH,
        "LANG=C.UTF-8",
        options->user ? "HOME=/home/user" : "HOME=/root",
        options->user ? "USER=user" : "USER=root",
        NULL,
    };
    GStrv environment =
        purpose == PURPOSE_EXEC ? g_get_environ() : g_strdupv(ours);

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

/* The lines of the list that are for the board's devices, less their names. */
static char *load_event_names(const Board *board)
{
    const char *arch = board->arch->name;
    g_autofree char *path = home_product(arch, "events-%s.txt", arch);
    g_autofree char *text = text_load("event list", path, MAX_EVENT_LIST);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GString *names = g_string_new(NULL);

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, " ", 2);

        if (parts[0] && board_has(board, parts[0])) {
            g_string_append_printf(names, "%s\n", parts[1]);
        }
    }
    return g_string_free(names, false);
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
                     const char *kernel, Purpose purpose)
{
    const char *arch = board->arch->name;
    Machine *machine = g_new0(Machine, 1);

    machine->options = options;
    machine->board = board;
    machine->purpose = purpose;
    machine->environment = make_environment(options, purpose);
    machine->network = describe_network(options);
    if (options->user) {
        machine->uid = PLAIN_USER;
        /* Files that it creates keep their group on the host. */
        machine->gid = getegid();
    }
    if (options->modules) {
        static const Modules *modules; /* one load serves every machine */

        modules = modules ? modules : modules_load(options->modules);
        machine->modules = modules;
    }
    find_shares(machine);
    if (options->perf) {
        take_own_perf(machine, options->perf);
    }
    if (options->qemu) {
        machine->qemu = home_qemu(arch);
    }

    /* What may take a build comes after all that can be refused at once. */
    machine->kernel = kernel_find(kernel ? kernel : DEFAULT_KERNEL, board->arch,
                                  options->bisect);
    /* The user's kernel or QEMU may lack virtio-fs. */
    machine->shares_requests =
        purpose >= PURPOSE_RUN && machine->kernel->name && !options->qemu;
    if (purpose != PURPOSE_SELFTESTS && machine->kernel->vmlinux) {
        shares_put(&machine->shares, machine->kernel->vmlinux, GUEST_VMLINUX,
                   SHARE_FILE);
    }
    machine->root_image = find_root_image(options, arch);
    if (!machine->perf_image) {
        machine->perf_image = kernel_perf(
            options->like ? options->like : machine->kernel->name, board->arch);
    }
    if (!machine->qemu) {
        machine->qemu = home_qemu(arch);
    }
    machine->init = home_product(arch, "init-%s", arch);
    machine->event_names = load_event_names(board);
    machine->tests_image = home_product(arch, "tests-%s.img", arch);
    machine->console = options->console && !options->dry_run
                           ? open_console(options->console)
                           : -1;
    return machine;
}
