/*
 * The guest's file systems. The root is an overlay: memory for whatever is
 * written, over the selftests, over perf, over Debian or the user's own tree.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-system/init/system.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <linux/magic.h>
#include <linux/random.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "guest-system/init/buffer.h"
#include "guest-system/init/network.h"
#include "guest-system/init/protocol.h"
#include "guest-system/init/shares.h"
#include "guest-system/init/support.h"

typedef struct Driver {
    const char *path; /* exists if the kernel has it */
    const char *option;
} Driver;

static const Driver boot_drivers[] = {
#ifdef __x86_64__
    {"/sys/bus/pci", "CONFIG_PCI"},
    {"/sys/bus/pci/drivers/virtio-pci", "CONFIG_VIRTIO_PCI"},
#else
    {"/sys/bus/platform/drivers/virtio-mmio", "CONFIG_VIRTIO_MMIO"},
#endif
    {"/sys/bus/virtio/drivers/virtio_blk", "CONFIG_VIRTIO_BLK"},
    {"/sys/bus/virtio/drivers/virtio_console", "CONFIG_VIRTIO_CONSOLE"},
    {NULL, NULL},
};

/* Commands run without these, but not those that people come here for. */
static const Driver board_drivers[] = {
    {"/sys/bus/event_source", "CONFIG_PERF_EVENTS"},
#ifdef __aarch64__
    {"/sys/bus/coresight", "CONFIG_CORESIGHT"},
    {"/sys/bus/amba/drivers/coresight-etm4x", "CONFIG_CORESIGHT_SOURCE_ETM4X"},
    {"/sys/bus/amba/drivers/coresight-tmc",
     "CONFIG_CORESIGHT_LINK_AND_SINK_TMC"},
#endif
    {NULL, NULL},
};

static const char *missing_option(const Driver *driver)
{
    while (driver->path && access(driver->path, F_OK) == 0) {
        driver++;
    }
    return driver->option;
}

static void mount_memory(const char *path, const char *data)
{
    mount_at(path, "tmpfs", "tmpfs", 0, data, "CONFIG_TMPFS");
}

static void mount_kernel_trees(void)
{
    mount_at("/dev", "devtmpfs", "devtmpfs", 0, NULL, "CONFIG_DEVTMPFS");
    mount_at("/proc", "proc", "proc", 0, NULL, "CONFIG_PROC_FS");
    mount_at("/sys", "sysfs", "sysfs", 0, NULL, "CONFIG_SYSFS");
}

static void load_modules(Setup setup)
{
    for (const char *key = NULL; (key = next_key(setup, key));) {
        if (strcmp(key, SETUP_MODULE) == 0) {
            const char *path = value_of(key);
            int fd = must(open(path, O_RDONLY), path);

            /* ENODEV is a driver saying that its hardware is not here. */
            if (syscall(SYS_finit_module, fd, "", 0) < 0 && errno != EEXIST &&
                errno != ENODEV) {
                give_up("cannot load %s: %m; are the --modules this kernel's?",
                        path);
            }
            close(fd);
            unlink(path);
        }
    }
}

/* Each image goes where its serial number says; buses differ in their order. */
static void mount_images(void)
{
    char path[32], serial[32], disk[32];

    for (char letter = 'a';; letter++) {
        snprintf(disk, sizeof(disk), "/dev/vd%c", letter);
        if (access(disk, F_OK) < 0) {
            break;
        }
        snprintf(path, sizeof(path), "/sys/block/vd%c/serial", letter);
        if (*read_text(path, serial, sizeof(serial)) == '/') {
            mount_at(serial, "erofs", disk, MS_RDONLY, NULL, "CONFIG_EROFS_FS");
        }
    }
}

static void install_own_perf(const char *path)
{
    int from = open(OWN_PERF_FILE, O_RDONLY), to;

    if (from >= 0) {
        to = must(open(path, O_WRONLY | O_TRUNC), path);
        while (must((int)sendfile(to, from, NULL, INT_MAX), path) > 0) {
        }
        close(to);
        close(from);
        unlink(OWN_PERF_FILE);
    }
}

static void enter_root(const char *own_root)
{
    if (own_root) {
        shares_mount_root("/base", own_root);
    } else {
        must(symlink("debian", "/base"), "/base");
    }
    mount_memory("/changes", "mode=755");
    make_path("/changes/upper");
    make_path("/changes/work");
    mount_at("/new", "overlay", "overlay", 0,
             "lowerdir=/tests:/perf:/base,upperdir=/changes/upper,"
             "workdir=/changes/work",
             "CONFIG_OVERLAY_FS");
    mount_at("/new/opt/perfboard/debian", NULL, "/debian", MS_BIND, NULL, NULL);
    install_own_perf("/new/opt/perfboard/perf/bin/perf");

    must(chdir("/new"), "/new");
    must(mount(".", "/", NULL, MS_MOVE, NULL), "moving the root");
    must(chroot("."), "entering the root");
}

static void mount_usual_trees(void)
{
    static const char *const kernel_trees[][2] = {
        {"/dev/pts", "devpts"},           {"/sys/kernel/tracing", "tracefs"},
        {"/sys/kernel/debug", "debugfs"}, {"/sys/kernel/config", "configfs"},
        {"/sys/fs/cgroup", "cgroup2"},    {"/sys/fs/bpf", "bpf"},
    };
    static const char *const links[][2] = {
        {"/proc/self/fd", "/dev/fd"},       {"/proc/self/fd/0", "/dev/stdin"},
        {"/proc/self/fd/1", "/dev/stdout"}, {"/proc/self/fd/2", "/dev/stderr"},
        {"/proc/self/mounts", "/etc/mtab"},
    };

    mount_kernel_trees();
    for (size_t i = 0; i < sizeof(kernel_trees) / sizeof(*kernel_trees); i++) {
        const char *type = kernel_trees[i][1];

        mount_at(kernel_trees[i][0], type, type, 0, NULL, NULL);
    }
    for (size_t i = 0; i < sizeof(links) / sizeof(*links); i++) {
        symlink(links[i][0], links[i][1]);
    }
    chmod("/sys/kernel/tracing", 0755);
    mount_memory("/dev/shm", "mode=1777");
}

static int open_port(void)
{
    glob_t found;
    int fd;

    /* The driver adds its ports from a work queue. */
    while (glob("/dev/vport*p1", 0, NULL, &found) != 0) {
        usleep(1000);
    }
    fd = must(open(found.gl_pathv[0], O_RDWR | O_CLOEXEC), found.gl_pathv[0]);
    globfree(&found);
    return fd;
}

int system_start(void)
{
    static Buffer file;
    const char *option;
    Setup setup;
    int port;

    buffer_load(&file, SETUP_FILE);
    setup = (Setup){file.data, file.size};
    clock_settime(CLOCK_REALTIME, &(struct timespec){BOOT_EPOCH, 0});
    mount_kernel_trees();
    load_modules(setup);
    option = missing_option(boot_drivers);
    if (option) {
        lacks(option);
    }
    option = missing_option(board_drivers);
    if (option) {
        tell("the kernel lacks %s, so it cannot drive all of this board",
             option);
    }
    mount_images();
    network_raise_loopback();
    port = open_port();
    enter_root(setup_value(setup, SETUP_ROOT));
    mount_usual_trees();
    return port;
}

/* Every guest from one snapshot would else draw the same numbers. */
static void reseed(const char *seed)
{
    int fd = must(open("/dev/urandom", O_WRONLY), "/dev/urandom");
    int bits = 256;

    must((int)write(fd, seed, strlen(seed)), "seeding /dev/urandom");
    ioctl(fd, RNDADDTOENTCNT, &bits);
    ioctl(fd, RNDRESEEDCRNG);
    close(fd);
}

void system_finish(Setup setup)
{
    const char *seed = setup_value(setup, SETUP_SEED);
    const char *host = setup_value(setup, SETUP_HOST);
    const char *perf = setup_value(setup, SETUP_PERF_LINK);
    const char *interface = setup_value(setup, SETUP_NETWORK);

    if (seed) {
        reseed(seed);
    }
    if (!host) {
        mount_memory("/tmp", "mode=1777");
        mount_memory("/run", "mode=755");
        host = "perfboard";
    }
    sethostname(host, strlen(host));
    if (perf) {
        unlink(perf);
        symlink("/opt/perfboard/tests/perf", perf);
    }
    if (interface) {
        network_join(interface);
    }
    /* Last, so that none of the above can touch a file of the user's. */
    shares_mount(setup);
}

bool system_memory_is_full(void)
{
    static const char *const folders[] = {"/", "/tmp", "/dev/shm", "/run"};
    bool full = false;

    for (size_t i = 0; i < sizeof(folders) / sizeof(*folders); i++) {
        struct statfs status;

        /* A share may cover one of them. */
        full |= statfs(folders[i], &status) == 0 && !status.f_bfree &&
                (status.f_type == TMPFS_MAGIC ||
                 status.f_type == OVERLAYFS_SUPER_MAGIC);
    }
    return full;
}
