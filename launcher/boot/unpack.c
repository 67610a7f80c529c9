/*
 * Files that may be compressed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/boot/unpack.h"

#include <archive.h>
#include <errno.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "launcher/cli/message.h"

#define MAX_UNPACKED_SIZE (1 << 30)

GBytes *file_map(const char *kind, const char *path)
{
    g_autoptr(GMappedFile) file = NULL;
    struct stat status;

    if (stat(path, &status) < 0 || access(path, R_OK) < 0) {
        fatal("cannot read the %s %s: %s", kind, path, g_strerror(errno));
    }
    if (S_ISREG(status.st_mode) && status.st_size) {
        file = g_mapped_file_new(path, false, NULL);
    }
    if (!file) {
        fatal("the %s %s is empty or not a plain file", kind, path);
    }
    return g_mapped_file_get_bytes(file);
}

GBytes *unpack(GBytes *packed, const char *path)
{
    struct archive *reader = archive_read_new();
    struct archive_entry *entry;
    GByteArray *bytes;
    guint8 chunk[65536];
    la_ssize_t size = -1;

    archive_read_support_filter_gzip(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_zstd(reader);
    archive_read_support_format_raw(reader);
    if (archive_read_open_memory(reader, g_bytes_get_data(packed, NULL),
                                 g_bytes_get_size(packed)) == ARCHIVE_OK &&
        archive_read_next_header(reader, &entry) == ARCHIVE_OK) {
        size = 0;
    }
    if (size == 0 && archive_filter_code(reader, 0) == ARCHIVE_FILTER_NONE) {
        archive_read_free(reader);
        return g_bytes_ref(packed);
    }
    bytes = g_byte_array_new();
    while (size >= 0 &&
           (size = archive_read_data(reader, chunk, sizeof(chunk))) > 0) {
        if (bytes->len > MAX_UNPACKED_SIZE) {
            fatal("%s unpacks to more than 1 GiB", path);
        }
        g_byte_array_append(bytes, chunk, size);
    }
    if (size < 0) {
        fatal("%s is damaged: %s", path, archive_error_string(reader));
    }
    archive_read_free(reader);
    return g_byte_array_free_to_bytes(bytes);
}

int file_in_memory(GBytes *contents)
{
    int fd = memfd_create("perfboard", MFD_CLOEXEC);
    size_t size = 0;
    const void *data = contents ? g_bytes_get_data(contents, &size) : "";

    if (fd < 0 || write(fd, data, size) != (ssize_t)size) {
        fatal("cannot make a file in memory: %s", g_strerror(errno));
    }
    return fd;
}
