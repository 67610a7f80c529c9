/*
 * A recording does not say which vDSO it had, so perf takes the one that it
 * finds in its own /proc/self/maps. On the host, that is another kernel's.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "guest-system/perf/recording.h"

/* From tools/perf/Documentation/perf.data-file-format.txt */
enum {
    HEADER_OSRELEASE = 4,
    HEADER_ARCH = 6
};

typedef struct Section {
    uint64_t offset, size;
} Section;

typedef struct Header {
    uint64_t magic, size, attr_size;
    Section attrs, data, event_types;
    uint64_t features;
} Header;

/* Leaves @text as it is if the recording lacks the feature. */
static void read_feature(int fd, unsigned feature, char text[NAME_MAX])
{
    Header header = {0};
    Section section;
    size_t index;

    pread(fd, &header, sizeof(header), 0);
    index = __builtin_popcountll(header.features & ((1 << feature) - 1));
    if (header.features >> feature & 1 &&
        pread(fd, &section, sizeof(section),
              (off_t)(header.data.offset + header.data.size +
                      index * sizeof(section))) == sizeof(section)) {
        /* The string comes after its length. */
        pread(fd, text, NAME_MAX - 1,
              (off_t)(section.offset + sizeof(uint32_t)));
    }
}

FILE *vdso_open_maps(const char *recording, const char *folder)
{
    char arch[NAME_MAX] = "", release[NAME_MAX] = "", path[2 * PATH_MAX];
    int fd = openat(AT_FDCWD, recording, O_RDONLY);
    FILE *maps = fmemopen(NULL, NAME_MAX, "w+");
    const char *start;
    off_t size;

    read_feature(fd, HEADER_ARCH, arch);
    read_feature(fd, HEADER_OSRELEASE, release);
    close(fd);
    snprintf(path, sizeof(path), "%s/%s-%s", folder, arch, release);
    fd = openat(AT_FDCWD, path, O_RDONLY);
    size = lseek(fd, 0, SEEK_END);
    start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    if (maps && start != MAP_FAILED) {
        fprintf(maps, "%p-%p r-xp 0 0:0 0 [vdso]\n", start, start + size);
        rewind(maps);
    }
    return maps;
}
