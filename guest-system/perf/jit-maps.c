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
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <time.h>
#include <unistd.h>

#define MAPS "/tmp/perf-[0-9]*.map"
#define MAGIC "PERFILE2"
#define NAME_SIZE (2 * PATH_MAX)

/* The first recording that perf opened to read, and the first that it created.
 */
static char input[PATH_MAX], output[PATH_MAX];
static pid_t writer;

static int open_plainly(const char *path, int flags, mode_t mode)
{
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

static bool is_recording(const char *path)
{
    char magic[sizeof(MAGIC)] = "";
    int fd = open_plainly(path, O_RDONLY | O_CLOEXEC, 0);

    if (fd >= 0) {
        pread(fd, magic, strlen(MAGIC), 0);
        close(fd);
    }
    return strcmp(magic, MAGIC) == 0;
}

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

static void notice(int fd, const char *path, int flags)
{
    struct stat status;

    if (strncmp(path, "/proc/", 6) == 0 || strncmp(path, "/sys/", 5) == 0 ||
        fstat(fd, &status) < 0 || !S_ISREG(status.st_mode)) {
        return;
    }
    /* perf opens nothing but a recording in this way. */
    if ((flags & ~O_CLOEXEC) == (O_CREAT | O_RDWR | O_TRUNC) && !*output) {
        writer = realpath(path, output) ? getpid() : 0;
    } else if (!(flags & O_CREAT) && !*input && is_recording(path)) {
        realpath(path, input);
    }
}

int open64(const char *path, int flags, ...)
{
    mode_t mode;
    va_list args;
    int fd;

    va_start(args, flags);
    mode = flags & (O_CREAT | O_TMPFILE) ? va_arg(args, mode_t) : 0;
    va_end(args);
    fd = open_plainly(path, flags, mode);
    if (fd >= 0) {
        notice(fd, path, flags);
    }
    return fd;
}

/* What _FORTIFY_SOURCE makes of an open() whose flags are not constant. */
int open_checked(const char *path, int flags) __asm__("__open64_2");

int open_checked(const char *path, int flags)
{
    return open64(path, flags, 0);
}

/* The map that goes with the recording being read, or else @path itself. */
static const char *redirect(const char *path, char name[NAME_SIZE])
{
    return *input && fnmatch(MAPS, path, FNM_PATHNAME) == 0 &&
                   access(kept_name(input, path, name), R_OK) == 0
               ? name
               : path;
}

FILE *fopen64(const char *path, const char *mode)
{
    FILE *(*next)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen64");
    char name[NAME_SIZE];

    return next(redirect(path, name), mode);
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

static void keep(const char *map)
{
    char name[NAME_SIZE];
    int from = open_plainly(map, O_RDONLY, 0);
    int to = open_plainly(kept_name(output, map, name),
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

__attribute__((destructor)) static void keep_maps(void)
{
    char folder[NAME_SIZE];
    glob_t maps;

    if (writer != getpid() || !is_recording(output)) {
        return;
    }
    find_folder(output, folder);
    remove_kept(folder);
    if (*input || glob(MAPS, 0, NULL, &maps) != 0) {
        return;
    }
    for (size_t i = 0; i < maps.gl_pathc; i++) {
        if (is_of_this_boot(maps.gl_pathv[i])) {
            mkdir(folder, 0777);
            keep(maps.gl_pathv[i]);
        }
    }
    globfree(&maps);
}
