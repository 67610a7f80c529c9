/*
 * A snapshot's file is QEMU's migration stream, the two logs, and a trailer.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/boot/snapshot.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <sys/resource.h>
#include <zlib.h>

#include "launcher/boot/initramfs.h"
#include "launcher/boot/qemu-command.h"
#include "launcher/cli/home.h"

#define CACHE_LIMIT ((goffset)1 << 30)

/* Linux writes to a 64th of its memory as it boots, and all of that is saved.
 */
#define MAX_MEMORY_MIB 8192

typedef struct Trailer {
    uint32_t console_size, log_size;
    uint32_t crc; /* of all that comes before it */
} Trailer;

typedef struct Stored {
    char *path;
    goffset size;
    gint64 used_ns;
} Stored;

static GBytes *map(int fd)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, false, NULL);

    return file ? g_mapped_file_get_bytes(file) : g_bytes_new(NULL, 0);
}

static uint32_t crc_of(const void *data, size_t size)
{
    return crc32_z(0, data, size);
}

static bool records_truth(const Board *board)
{
    for (char **driver = board->drivers; *driver; driver++) {
        g_autofree char *folder = board_property(board, *driver, "truth-dir");

        if (folder && *folder) {
            return true;
        }
    }
    return false;
}

/* We cannot know what these would have QEMU or its user do during the boot. */
static bool must_boot(const Machine *machine)
{
    const Options *options = machine->options;

    return !machine->shares_requests || options->no_snapshot || options->gdb ||
           options->qemu_args || records_truth(machine->board) ||
           board_memory_mib(machine->board) > MAX_MEMORY_MIB;
}

static void add_text(GChecksum *key, const char *text)
{
    g_checksum_update(key, (const guchar *)text, (gssize)strlen(text) + 1);
}

/* QEMU's command, less what the guest has not yet seen when it is saved. */
static void add_command(GChecksum *key, const Machine *machine)
{
    g_autoptr(GArray) no_shares = g_array_new(false, false, sizeof(Share));
    Machine plain = *machine;
    g_auto(GStrv) argv = NULL;

    plain.shares.list = no_shares;
    plain.own_root = NULL;
    plain.uid = 0;
    plain.network = machine->network ? "" : NULL;
    argv = qemu_command(&plain, START_RESUME);
    for (char **word = argv; *word; word++) {
        add_text(key, *word);
    }
}

static void add_initramfs(GChecksum *key, const Machine *machine)
{
    int fd = initramfs_make(machine, NULL);
    g_autoptr(GBytes) bytes = map(fd);

    g_checksum_update(key, g_bytes_get_data(bytes, NULL),
                      (gssize)g_bytes_get_size(bytes));
    close(fd);
}

char *snapshot_path(const Machine *machine)
{
    g_autoptr(GChecksum) key = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *firmware = home_path("qboot.rom");
    const char *files[] = {
        machine->qemu,       machine->kernel->image, firmware,
        machine->root_image, machine->perf_image,    machine->tests_image,
    };
    g_autofree char *folder = NULL, *host = NULL;

    if (must_boot(machine)) {
        return NULL;
    }
    add_command(key, machine);
    add_initramfs(key, machine);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *identity = file_identity(files[i]);

        add_text(key, identity);
    }
    /* Hosts that share a cache differ in their clocks and their inodes. */
    g_file_get_contents("/proc/sys/kernel/random/boot_id", &host, NULL, NULL);
    add_text(key, host ? host : "");
    folder = cache_folder("snapshots");
    return g_build_filename(folder, g_checksum_get_string(key), NULL);
}

static bool take_logs(GBytes *file, BootLogs *logs)
{
    size_t size;
    const char *data = g_bytes_get_data(file, &size);
    Trailer trailer;

    if (size < sizeof(trailer)) {
        return false;
    }
    size -= sizeof(trailer);
    memcpy(&trailer, data + size, sizeof(trailer));
    if ((size_t)trailer.console_size + trailer.log_size >= size ||
        trailer.crc != crc_of(data, size + offsetof(Trailer, crc))) {
        return false;
    }
    data += size - trailer.log_size;
    logs->log = g_bytes_new(data, trailer.log_size);
    logs->console =
        g_bytes_new(data - trailer.console_size, trailer.console_size);
    return true;
}

int snapshot_open(const char *path, BootLogs *logs)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    g_autoptr(GBytes) file = fd < 0 ? NULL : map(fd);

    if (file && take_logs(file, logs)) {
        futimens(fd, NULL);
        return fd;
    }
    if (fd >= 0) {
        close(fd);
    }
    return -1;
}

bool snapshot_can_store(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    struct rlimit size;

    return access(folder, W_OK | X_OK) == 0 &&
           getrlimit(RLIMIT_FSIZE, &size) == 0 && size.rlim_cur >= CACHE_LIMIT;
}

static int compare_latest_first(const void *a, const void *b)
{
    const Stored *one = a, *other = b;

    return (one->used_ns < other->used_ns) - (one->used_ns > other->used_ns);
}

/* A run that has opened a file keeps it, and so may lose its name. */
static void make_room(const char *folder, goffset needed)
{
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Stored));
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    const char *name;

    while (dir && (name = g_dir_read_name(dir))) {
        Stored stored = {g_build_filename(folder, name, NULL), 0, 0};
        struct stat status;

        if (lstat(stored.path, &status) == 0) {
            stored.size = status.st_size;
            stored.used_ns =
                status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec;
        }
        g_array_append_val(all, stored);
    }
    g_array_sort(all, compare_latest_first);
    for (guint i = 0; i < all->len; i++) {
        const Stored *stored = &g_array_index(all, Stored, i);

        needed += stored->size;
        if (needed > CACHE_LIMIT) {
            unlink(stored->path);
        }
        g_free(stored->path);
    }
}

static bool append(int fd, const void *data, size_t size)
{
    return lseek(fd, 0, SEEK_END) >= 0 &&
           write(fd, data, size) == (ssize_t)size;
}

void snapshot_store(const char *path, int fd, const BootLogs *logs)
{
    g_autofree char *folder = g_path_get_dirname(path);
    Trailer trailer = {g_bytes_get_size(logs->console),
                       g_bytes_get_size(logs->log), 0};
    g_autoptr(GBytes) file = NULL;
    const char *data;
    size_t size, covered;

    if (!append(fd, g_bytes_get_data(logs->console, NULL),
                trailer.console_size) ||
        !append(fd, g_bytes_get_data(logs->log, NULL), trailer.log_size) ||
        !append(fd, &trailer, sizeof(trailer))) {
        return;
    }
    file = map(fd);
    data = g_bytes_get_data(file, &size);
    if (!data) {
        return;
    }
    covered = size - sizeof(trailer.crc);
    trailer.crc = crc_of(data, covered);
    if (pwrite(fd, &trailer.crc, sizeof(trailer.crc), (off_t)covered) > 0) {
        unlink(path);
        make_room(folder, (goffset)size);
        /* The CRC stands in for an fsync(). */
        g_file_set_contents_full(path, data, (gssize)size,
                                 G_FILE_SET_CONTENTS_CONSISTENT |
                                     G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                 0600, NULL);
    }
}
