/*
 * Linux through reboots and snapshots, on the QEMU commands of docs/boards.md.
 * The guest runs guest-tests/lifecycle/ over and over, which does the checking.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tests/qemu.h"

#define DISK(name, arch)                                          \
    "-blockdev file,node-name=" name ",read-only=on,locking=off," \
    "filename=build/" name "-" arch ".img "

#define LINUX(arch, parameters)                                                \
    DISK("root", arch)                                                         \
    DISK("tests", arch)                                                        \
    "-smp 2 -serial chardev:console -kernel build/kernel-" arch "-patched "    \
    "-append '" parameters " loglevel=5 printk.time=0 root=/dev/vda "          \
    "sysctl.kernel.perf_event_max_sample_rate=1000000 "                        \
    "sysctl.kernel.perf_cpu_time_max_percent=0 init=/bin/sh -- -c "            \
    "\"mount -t devtmpfs dev /dev; mount -t sysfs sys /sys; "                  \
    "mount -r /dev/vdb /tmp; while /tmp/opt/perfboard/tests/lifecycle; do :; " \
    "done\"'"

typedef struct Machine {
    const char *arch, *arguments;
} Machine;

#define X86                                                          \
    "-M q35 -device icelake-pmu "                                    \
    "-cpu Skylake-Client-noTSX-IBRS,model=126,stepping=5,check=off " \
    "-device virtio-blk-pci,drive=root -device virtio-blk-pci,drive=tests "
#define X86_PARAMETERS \
    "console=ttyS0 tsc=reliable no_timer_check nmi_watchdog=0"

/* Linux finds the last of these disks first. */
#define ARM                                                     \
    "-M virt,gic-version=3,virtualization=on -cpu neoverse-n1 " \
    "-device coresight -device pmuv3 "                          \
    "-device virtio-blk-device,drive=tests -device "            \
    "virtio-blk-device,drive=root "

static const Machine x86 = {"x86_64", X86 LINUX("x86_64", X86_PARAMETERS)};
static const Machine arm = {"aarch64", ARM LINUX("aarch64", "console=ttyAMA0")};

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
    const Machine *machine = data;
    g_autoptr(Qemu) qemu = qemu_start(machine->arch, machine->arguments);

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
    const Machine *machine = data;
    g_autoptr(Qemu) qemu = qemu_start(machine->arch, machine->arguments);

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
    const Machine *machine = data;
    g_autofree char *arguments =
        g_strconcat(machine->arguments, " -S -smp 1,maxcpus=2", NULL);
    g_autoptr(Qemu) qemu = qemu_start(machine->arch, arguments);

    qmp(qemu, "device_add",
        "'driver': 'Skylake-Client-noTSX-IBRS-x86_64-cpu', "
        "'socket-id': 0, 'core-id': 1, 'thread-id': 0",
        "");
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
    return g_test_run();
}
