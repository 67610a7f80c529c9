/*
 * Keeps a recording's JIT maps with it. A JIT names its code in
 * /tmp/perf-PID.map, which ends with the guest, and every guest has the same
 * PIDs. So when perf has written FILE, the maps go to the folder FILE.jit, and
 * when perf reads FILE, it is shown those. The size of FILE is part of their
 * names, so that another recording that takes its name does not get them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdbool.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <time.h>
#include <unistd.h>

#include "guest-system/perf/recording.h"

#define MAPS "/tmp/perf-[0-9]*.map"
#define NAME_SIZE (PATH_MAX + 2 * NAME_MAX)

/* A recording may be a folder, in which perf allows nothing of ours. */
static void find_folder(const char *recording, char folder[NAME_SIZE])
{
    int parent = (int)(strrchr(recording, '/') - recording);
    static const char *const parts[] = {"data.0", "kcore_dir"};
    bool is_part = false;

    for (size_t i = 0; i < sizeof(parts) / sizeof(*parts); i++) {
        snprintf(folder, NAME_SIZE, "%.*s/%s", parent, recording, parts[i]);
        is_part |= strcmp(recording + parent, "/data") == 0 &&
                   access(folder, F_OK) == 0;
    }
    snprintf(folder, NAME_SIZE, "%.*s.jit", is_part ? parent : PATH_MAX,
             recording);
}

/* Where @recording keeps @map. */
static char *kept_name(const char *recording, const char *map,
                       char name[NAME_SIZE])
{
    struct stat status = {0};

    stat(recording, &status);
    find_folder(recording, name);
    snprintf(strchr(name, '\0'), NAME_MAX, "/%ld-%s", (long)status.st_size,
             strrchr(map, '/') + 1);
    return name;
}

FILE *jit_maps_open(const char *recording, const char *path)
{
    char name[NAME_SIZE];
    int fd = fnmatch(MAPS, path, FNM_PATHNAME) == 0
                 ? openat(AT_FDCWD, kept_name(recording, path, name), O_RDONLY)
                 : -1;

    return fd < 0 ? NULL : fdopen(fd, "r");
}

static void remove_kept(const char *folder)
{
    DIR *dir = opendir(folder);
    const struct dirent *entry;

    while (dir && (entry = readdir(dir))) {
        if (fnmatch("[0-9]*-perf-[0-9]*.map", entry->d_name, 0) == 0) {
            unlinkat(dirfd(dir), entry->d_name, 0);
        }
    }
    if (dir) {
        closedir(dir);
        rmdir(folder);
    }
}

static void keep(const char *recording, const char *map)
{
    char name[NAME_SIZE];
    int from = openat(AT_FDCWD, map, O_RDONLY);
    int to = openat(AT_FDCWD, kept_name(recording, map, name),
                    O_WRONLY | O_CREAT | O_TRUNC, 0644);
    ssize_t size;

    while ((size = sendfile(to, from, NULL, INT_MAX)) > 0) {
    }
    if (size < 0) {
        warn("cannot keep %s as %s", map, name);
    }
    close(to);
    close(from);
}

/* Under `perfboard exec`, /tmp also has the maps of the host's processes. */
static bool is_of_this_boot(const char *map)
{
    struct sysinfo system;
    struct stat status;

    return sysinfo(&system) == 0 && stat(map, &status) == 0 &&
           status.st_mtime >= time(NULL) - system.uptime - 1;
}

void jit_maps_keep(const char *recording)
{
    char folder[NAME_SIZE];
    glob_t maps;

    find_folder(recording, folder);
    remove_kept(folder);
    if (glob(MAPS, 0, NULL, &maps) != 0) {
        return;
    }
    for (size_t i = 0; i < maps.gl_pathc; i++) {
        if (is_of_this_boot(maps.gl_pathv[i])) {
            mkdir(folder, 0777);
            keep(recording, maps.gl_pathv[i]);
        }
    }
    globfree(&maps);
}
