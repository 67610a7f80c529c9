/*
 * Linux through reboots and snapshots, on the boards but with no launcher.
 * The guest runs guest-tests/lifecycle/ over and over, which does the checking.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tests/qemu.h"

#define DISK(name, arch)                                          \
    "-blockdev file,node-name=" name ",read-only=on,locking=off," \
    "filename=build/" name "-" arch ".img "

#define LINUX(arch)     \
    DISK("root", arch)  \
    DISK("tests", arch) \
    "-smp 2 -serial chardev:console -kernel build/kernel-" arch "-patched"

/* With page-table isolation, PEBS has two sets of page tables to get through.
 */
#define PARAMETERS                                                             \
    "pti=on printk.time=0 root=/dev/vda init=/bin/sh -- -c "                   \
    "\"mount -t devtmpfs dev /dev; mount -t sysfs sys /sys; "                  \
    "mount -r /dev/vdb /tmp; while /tmp/opt/perfboard/tests/lifecycle; do :; " \
    "done\""

typedef struct Machine {
    const char *board, *arch, *arguments;
} Machine;

static const Machine x86 = {
    "icelake", "x86_64",
    "-device icelake-pmu -device virtio-blk-pci,drive=root "
    "-device virtio-blk-pci,drive=tests " LINUX("x86_64")};

/* Linux finds the last of these disks first. */
static const Machine arm = {
    "coresight", "aarch64",
    "-device coresight -device pmuv3 -device virtio-blk-device,drive=tests "
    "-device virtio-blk-device,drive=root " LINUX("aarch64")};

static const Machine armv9 = {
    "armv9", "aarch64",
    "-cpu neoverse-n2 -device ete -device neoverse-n2-pmu -device "
    "virtio-blk-device,drive=tests "
    "-device virtio-blk-device,drive=root " LINUX("aarch64")};

/* The kernel gets the launcher's parameters, and then ours. */
static Qemu *boot(const Machine *machine, const char *more)
{
    g_autoptr(Ran) ran =
        PERFBOARD("run", "--dry-run", "--board", machine->board, "true");
    g_auto(GStrv) parts = g_strsplit(strstr(ran->out, " -append "), "'", 3);
    g_autofree char *type = qemu_board_value(machine->arch, "machine");
    g_autofree char *arguments =
        g_strdup_printf("-machine %s %s -append '%s " PARAMETERS "' %s", type,
                        machine->arguments, parts[1], more);

    return qemu_start(machine->arch, arguments);
}

static void step(Qemu *qemu)
{
    qemu_type(qemu, "step\n", "# stepped");
}

/* Wait until the guest's next run is in the middle of its work. */
static void begin(Qemu *qemu)
{
    qemu_type(qemu, "", "# ready");
    step(qemu);
}

static void finish(Qemu *qemu)
{
    qemu_type(qemu, "finish\n", "ok 1 ");
    qemu_expect_complaints("");
}

static void test_snapshots(const void *data)
{
    g_autoptr(Qemu) qemu = boot(data, "");

    begin(qemu);
    for (int i = 0; i < 3; i++) {
        qemu_migrate(qemu);
        step(qemu);
    }
    finish(qemu);
}

/* A reboot lets the kernel shut down first. A reset finds the devices busy. */
static void test_reboot_and_reset(const void *data)
{
    g_autoptr(Qemu) qemu = boot(data, "");

    begin(qemu);
    qemu_type(qemu, "reboot\n", "reboot: Restarting system");
    begin(qemu);
    finish(qemu);

    begin(qemu);
    qmp(qemu, "system_reset", "", "");
    begin(qemu);
    finish(qemu);
}

/* The CPU that samples is plugged in after the PMU device was made. */
static void test_plugged_cpu(const void *data)
{
    g_autoptr(Qemu) qemu = boot(data, "-S -smp 1,maxcpus=2");
    g_autofree char *cpu = qemu_board_value("x86_64", "cpu");
    g_autofree char *device =
        g_strdup_printf("'driver': '%.*s-x86_64-cpu', 'socket-id': 0, "
                        "'core-id': 1, 'thread-id': 0",
                        (int)strcspn(cpu, ","), cpu);

    qmp(qemu, "device_add", device, "");
    qmp(qemu, "cont", "", "");
    begin(qemu);
    finish(qemu);
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    g_test_add_data_func("/x86/snapshots", &x86, test_snapshots);
    g_test_add_data_func("/x86/reboot", &x86, test_reboot_and_reset);
    g_test_add_data_func("/x86/plugged-cpu", &x86, test_plugged_cpu);
    g_test_add_data_func("/arm/snapshots", &arm, test_snapshots);
    g_test_add_data_func("/arm/reboot", &arm, test_reboot_and_reset);
    g_test_add_data_func("/armv9/snapshots", &armv9, test_snapshots);
    g_test_add_data_func("/armv9/reboot", &armv9, test_reboot_and_reset);
    return g_test_run();
}
