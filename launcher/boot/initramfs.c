/*
 * The initramfs.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/boot/initramfs.h"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include "guest-system/init/protocol.h"
#include "launcher/cli/message.h"
#include "launcher/boot/unpack.h"

static void add_file(struct archive *cpio, const char *name, GBytes *contents)
{
    struct archive_entry *entry = archive_entry_new();
    size_t size;
    const void *data = g_bytes_get_data(contents, &size);

    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0755);
    archive_entry_set_nlink(entry, 1);
    archive_entry_set_size(entry, (la_int64_t)size);
    if (archive_write_header(cpio, entry) != ARCHIVE_OK ||
        archive_write_data(cpio, data, size) < 0) {
        fatal("cannot make the initramfs: %s", archive_error_string(cpio));
    }
    archive_entry_free(entry);
}

static void add_step(GString *setup, const char *key, const char *value)
{
    g_string_append_printf(setup, "%s%c%s%c", key, '\0', value, '\0');
}

GBytes *initramfs_late_setup(const Machine *machine)
{
    static const char *const keys[] = {
        [SHARE_WRITE] = SETUP_SHARE,
        [SHARE_READ] = SETUP_SHARE_RO,
        [SHARE_COPY] = SETUP_SHARE_COPY,
        [SHARE_FILE] = SETUP_SHARE_FILE,
    };
    const GArray *shares = machine->shares.list;
    GString *setup = g_string_new(NULL);
    guchar random[32];

    for (guint i = 0; i < shares->len; i++) {
        const Share *share = &g_array_index(shares, Share, i);

        add_step(setup, keys[share->kind], share->guest);
    }
    if (!machine->options->deterministic &&
        getentropy(random, sizeof(random)) == 0) {
        g_autofree char *seed = g_base64_encode(random, sizeof(random));

        add_step(setup, SETUP_SEED, seed);
    }
    if (machine->network) {
        add_step(setup, SETUP_NETWORK, "eth0");
    }
    if (machine->shares.host_root) {
        add_step(setup, SETUP_HOST, g_get_host_name());
    }
    /* The PATH is the caller's, so ours takes the distribution's place. */
    if (machine->purpose == PURPOSE_EXEC) {
        add_step(setup, SETUP_PERF_LINK, "/usr/bin/perf");
    }
    return g_string_free_to_bytes(setup);
}

int initramfs_make(const Machine *machine, GBytes *requests)
{
    g_autoptr(GBytes) init = file_map("guest's init", machine->init);
    const Modules *modules = machine->modules;
    struct archive *cpio = archive_write_new();
    GString *setup = g_string_new(NULL);
    g_autoptr(GBytes) setup_file = NULL;
    int fd = file_in_memory(NULL);

    archive_write_set_format_cpio_newc(cpio);
    archive_write_open_fd(cpio, fd);
    add_file(cpio, "init", init);
    if (requests) {
        add_file(cpio, REQUESTS_FILE, requests);
    }
    if (machine->own_perf) {
        add_file(cpio, OWN_PERF_FILE, machine->own_perf);
    }

    for (guint i = 0; modules && i < modules->order->len; i++) {
        const Module *module = modules->order->pdata[i];

        add_file(cpio, module->name, module->contents);
        add_step(setup, SETUP_MODULE, module->name);
    }
    if (machine->own_root) {
        add_step(setup, SETUP_ROOT, ROOT_TAG);
    }
    setup_file = g_string_free_to_bytes(setup);
    add_file(cpio, SETUP_FILE, setup_file);
    archive_write_free(cpio);
    return fd;
}
