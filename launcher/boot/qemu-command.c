/*
 * QEMU's command line for a machine.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/boot/qemu-command.h"

#include "guest-system/init/protocol.h"
#include "hw-common/note-format.h"
#include "launcher/cli/home.h"
#include "launcher/cli/message.h"

/* The shortest of the architectures' COMMAND_LINE_SIZE. */
#define MAX_KERNEL_PARAMETERS 2047

static const char every_guest[] =
    "panic=-1 nokaslr "
    /* The host may be slow or busy, so a stall is 30 s and not 20. */
    "watchdog_thresh=15 rcupdate.rcu_cpu_stall_timeout=30 "
    /* Throttling goes by wall time. The rate must be set first. */
    "sysctl.kernel.perf_event_max_sample_rate=1000000 "
    "sysctl.kernel.perf_cpu_time_max_percent=0 "
    "sysctl.kernel.perf_event_paranoid=-1";

G_GNUC_PRINTF(3, 4)
static void add(GStrvBuilder *command, const char *option, const char *format,
                ...)
{
    g_autofree char *value = NULL;
    va_list args;

    va_start(args, format);
    value = g_strdup_vprintf(format, args);
    va_end(args);
    g_strv_builder_add_many(command, option, value, NULL);
}

/* Text as the value of one key, which a comma would otherwise end. */
static char *quote(const char *text)
{
    GString *quoted = g_string_new(text);

    g_string_replace(quoted, ",", ",,", 0);
    return g_string_free(quoted, false);
}

static void add_board(GStrvBuilder *command, const Machine *machine)
{
    const Board *board = machine->board;
    g_autofree char *type = board_value(board, "machine");
    g_autofree char *cpu = board_value(board, "cpu");
    g_autofree char *accel = board_value(board, "accel");
    g_autofree char *icount = board_value(board, "icount");
    g_autoptr(GString) tcg = g_string_new(accel);

    if (*icount) {
        add(command, "-icount", "%s", icount);
        g_string_replace(tcg, "thread=multi", "thread=single", 0);
    }
    add(command, "-machine", "%s", type);
    add(command, "-cpu", "%s", cpu);
    add(command, "-accel", "%s", tcg->str);
    add(command, "-smp", "%u", board_cpus(board));
    add(command, "-m", "%uM", board_memory_mib(board));
    for (char **driver = board->drivers; *driver; driver++) {
        g_auto(GStrv) keys = board_property_keys(board, *driver);
        g_autoptr(GString) device = g_string_new(*driver);

        for (char **key = keys; *key; key++) {
            g_autofree char *value = board_property(board, *driver, *key);
            g_autofree char *quoted = quote(value);

            g_string_append_printf(device, ",%s=%s", *key, quoted);
        }
        add(command, "-device", "%s", device->str);
    }
}

static char *kernel_parameters(const Machine *machine)
{
    g_autofree char *board = board_value(machine->board, "append");
    GString *parameters = g_string_new(NULL);

    /* Level 5 lets warnings through. Each character on the console is slow. */
    g_string_printf(parameters, "console=%s loglevel=%d %s %s",
                    machine->board->arch->console,
                    machine->options->console ? 7 : 5, every_guest, board);
    for (char **more = machine->options->append; more && *more; more++) {
        g_string_append_printf(parameters, " %s", *more);
    }
    if (parameters->len > MAX_KERNEL_PARAMETERS) {
        fatal("the kernel's parameters come to %zu bytes, and the limit is %d; "
              "shorten --append",
              parameters->len, MAX_KERNEL_PARAMETERS);
    }
    return g_string_free(parameters, false);
}

static void add_boot(GStrvBuilder *command, const Machine *machine)
{
    g_autofree char *parameters = kernel_parameters(machine);
    g_autofree char *firmware = home_path(".");

    add(command, "-L", "%s", firmware);
    if (machine->board->arch == &arch_x86_64) {
        g_autofree char *bios = home_path("qboot.rom");

        add(command, "-bios", "%s", bios);
    }
    if (machine->kernel->unpacked >= 0) {
        add(command, "-kernel", "/proc/self/fd/%d", QEMU_FD_KERNEL);
    } else {
        add(command, "-kernel", "%s", machine->kernel->image);
    }
    add(command, "-initrd", "/proc/self/fd/%d", QEMU_FD_INITRAMFS);
    add(command, "-append", "%s", parameters);
}

static void add_disk(GStrvBuilder *command, const Machine *machine,
                     const char *id, const char *path)
{
    g_autofree char *quoted = quote(path);

    add(command, "-blockdev",
        "file,node-name=%s,read-only=on,locking=off,filename=%s", id, quoted);
    add(command, "-device", "virtio-blk-%s,drive=%s,num-queues=1,serial=/%s",
        machine->board->arch->transport, id, id);
}

static void add_folder(GStrvBuilder *command, const char *id, const char *path,
                       bool read_only)
{
    g_autofree char *quoted = quote(path);

    add(command, "-fsdev",
        "local,id=%s,security_model=none,multidevs=remap,readonly=%s,path=%s",
        id, read_only ? "on" : "off", quoted);
}

static void add_9p(GStrvBuilder *command, const Machine *machine,
                   const char *id)
{
    add(command, "-device", "virtio-9p-%s,fsdev=%s,mount_tag=%s,owner=%u",
        machine->board->arch->transport, id, id, machine->uid);
}

static void add_id(GString *ids, const char *id)
{
    g_string_append_printf(ids, "%s%s", ids->len ? ":" : "", id);
}

/* @ids gets the share's, and so does @settled if the guest may cache it. */
static void add_share(GStrvBuilder *command, const Machine *machine,
                      const char *id, const Share *share, GString *ids,
                      GString *settled)
{
    add_folder(command, id, share->host, share->kind != SHARE_WRITE);
    add_id(ids, id);
    if (share->kind == SHARE_COPY || share->kind == SHARE_FILE) {
        add_id(settled, id);
    }
    /* The user's kernel may lack virtio-fs. */
    if (!machine->kernel->name && share->kind != SHARE_FILE) {
        add_9p(command, machine, id);
    }
}

static void add_shares(GStrvBuilder *command, const Machine *machine)
{
    g_autofree char *requests =
        g_strdup_printf("/proc/self/fd/%d", QEMU_FD_REQUESTS);
    g_autoptr(GString) ids = g_string_new(NULL), settled = g_string_new(NULL);

    if (machine->own_root) {
        add_share(command, machine, ROOT_TAG,
                  &(Share){machine->own_root, NULL, SHARE_COPY}, ids, settled);
    }
    if (machine->shares_requests) {
        add_share(command, machine, REQUESTS_FILE,
                  &(Share){requests, NULL, SHARE_FILE}, ids, settled);
    }
    for (guint i = 0; i < machine->shares.list->len; i++) {
        g_autofree char *id = g_strdup_printf(SHARE_TAG, i);

        add_share(command, machine, id,
                  &g_array_index(machine->shares.list, Share, i), ids, settled);
    }
    if (ids->len) {
        add(command, "-device",
            "virtio-share-%s,tag=" SHARES_TAG ",fsdevs=%s,settled=%s,owner=%u",
            machine->board->arch->transport, ids->str, settled->str,
            machine->uid);
    }
}

static void add_files(GStrvBuilder *command, const Machine *machine)
{
    add_disk(command, machine, "debian", machine->root_image);
    add_disk(command, machine, "perf", machine->perf_image);
    add_disk(command, machine, "tests", machine->tests_image);
    add_shares(command, machine);
}

static void add_network(GStrvBuilder *command, const Machine *machine)
{
    add(command, "-netdev", "%s", machine->network);
    add(command, "-device", "virtio-net-%s,netdev=net",
        machine->board->arch->transport);
}

static void add_streams(GStrvBuilder *command, const Machine *machine)
{
    add(command, "-chardev", "stdio,id=console,signal=off");
    add(command, "-serial", "chardev:console");
    add(command, "-chardev", "socket,id=port,fd=%d", QEMU_FD_PORT);
    add(command, "-device", "virtio-serial-%s,max_ports=2",
        machine->board->arch->transport);
    add(command, "-device", "virtserialport,chardev=port,nr=1");
    add(command, "-d", "guest_errors,unimp");
    add(command, "-trace", NOTE_EVENT);
    if (machine->options->gdb) {
        add(command, "-chardev", "socket,id=gdb,server=on,wait=off,fd=%d",
            QEMU_FD_GDB);
        add(command, "-gdb", "chardev:gdb");
        g_strv_builder_add(command, "-S");
    }
}

/* Shut out every way in which the host's time or luck reaches the guest. */
static void add_determinism(GStrvBuilder *command, const Machine *machine)
{
    g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(BOOT_EPOCH);
    g_autofree char *date = g_date_time_format(epoch, "%FT%T");

    add(command, "-seed", "1");
    add(command, "-rtc", "base=%s,clock=vm", date);
    add(command, "-global", "%s.ioeventfd=off",
        machine->board->arch->transport_bus);
    add(command, "-global", "virtio-blk-device.lockstep=on");
    add(command, "-global", "virtio-9p-device.lockstep=on");
    add(command, "-global", "virtio-9p-device.stable-qids=on");
    add(command, "-global", "virtio-share-device.epoch=%d", BOOT_EPOCH);
}

static void add_snapshot(GStrvBuilder *command, Start start)
{
    /* Otherwise the machine would be loaded as it was saved: stopped. */
    add(command, "-global", "migration.store-global-state=off");
    if (start == START_RESUME) {
        add(command, "-incoming", "file:/proc/self/fd/%d", QEMU_FD_SNAPSHOT);
        return;
    }
    add(command, "-global", "virtio-share-device.pause=on");
    add(command, "-chardev", "socket,id=monitor,fd=%d", QEMU_FD_MONITOR);
    add(command, "-mon", "monitor,mode=control");
    g_strv_builder_add(command, "-S");
}

GStrv qemu_command(const Machine *machine, Start start)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();

    g_strv_builder_add_many(command, machine->qemu, "-nodefaults",
                            "-no-user-config", "-no-reboot", "-display", "none",
                            NULL);
    add_board(command, machine);
    add_boot(command, machine);
    add_files(command, machine);
    add_streams(command, machine);
    if (machine->network) {
        add_network(command, machine);
    }
    if (start != START_BOOT) {
        add_snapshot(command, start);
    }
    if (machine->options->deterministic) {
        add_determinism(command, machine);
    }
    if (machine->options->qemu_args) {
        g_strv_builder_addv(command,
                            (const char **)machine->options->qemu_args);
    }
    return g_strv_builder_end(command);
}
