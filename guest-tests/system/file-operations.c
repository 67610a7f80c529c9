/*
 * file-operations SEED COUNT: random operations on a few names and descriptors
 * in the current folder, each printed with its result. It is built for the host
 * too, where launcher/tests/share-test.c takes its output for the right one.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define FDS 6
#define MAX_SIZE 20000
#define PICK(array) (array)[pick(sizeof(array) / sizeof(*(array)))]

static const char *const names[] = {"a", "b", "c", "d", "d/a", "d/b"};
static int fds[FDS];
static unsigned char data[MAX_SIZE];

static unsigned pick(unsigned limit)
{
    return random() % limit;
}

/* What one operation may use. Drawing it first keeps the choices in step. */
typedef struct Choice {
    const char *name, *other;
    int *fd;
    size_t offset, size;
    unsigned number;
} Choice;

static long checksum(const unsigned char *bytes, long size)
{
    unsigned sum = size;

    for (long i = 0; i < size; i++) {
        sum = sum * 31 + bytes[i];
    }
    return size < 0 ? size : (long)sum;
}

static void fill(unsigned char *bytes, const Choice *c)
{
    for (size_t i = 0; i < c->size; i++) {
        bytes[i] = c->number + i / 7;
    }
}

/* A folder's size and links are its file system's business. */
static long describe(int result, const struct stat *status)
{
    if (result == 0 && !S_ISDIR(status->st_mode)) {
        printf("size %ld links %d ", (long)status->st_size,
               (int)status->st_nlink);
    }
    return result < 0 ? result : (long)status->st_mode;
}

static long do_open(const Choice *c)
{
    static const int flags[] = {
        O_RDONLY,
        O_RDWR,
        O_RDWR | O_CREAT,
        O_RDWR | O_CREAT | O_APPEND,
        O_WRONLY | O_CREAT | O_TRUNC,
        O_RDWR | O_CREAT | O_EXCL,
    };
    int fd = open(c->name, PICK(flags), 0666);
    struct stat status;

    if (fd < 0) {
        return fd;
    }
    /* So are the offsets in it. */
    if (fstat(fd, &status) == 0 && S_ISDIR(status.st_mode)) {
        return close(fd);
    }
    close(*c->fd);
    *c->fd = fd;
    return 0;
}

static long do_write(const Choice *c)
{
    fill(data, c);
    return c->number % 2 ? write(*c->fd, data, c->size)
                         : pwrite(*c->fd, data, c->size, (off_t)c->offset);
}

static long do_read(const Choice *c)
{
    return checksum(data, pread(*c->fd, data, MAX_SIZE, (off_t)c->offset));
}

static long do_truncate(const Choice *c)
{
    return c->number % 4 ? ftruncate(*c->fd, (off_t)c->offset)
                         : truncate(c->name, (off_t)c->offset);
}

/* A mapping stays for a while, and the later operations must agree with it. */
static long do_map(const Choice *c)
{
    static unsigned char *kept[FDS];
    unsigned char **map = &kept[c->fd - fds];
    struct stat status;

    munmap(*map, *map ? 2 * MAX_SIZE : 0);
    *map =
        mmap(NULL, 2 * MAX_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, *c->fd, 0);
    if (*map == MAP_FAILED || fstat(*c->fd, &status) < 0) {
        return -1;
    }
    if ((size_t)status.st_size >= c->offset + c->size) {
        fill(*map + c->offset, c);
    }
    return checksum(*map,
                    status.st_size < MAX_SIZE ? status.st_size : MAX_SIZE);
}

static long do_stat(const Choice *c)
{
    struct stat status;

    return describe(c->number % 2 ? fstat(*c->fd, &status)
                                  : lstat(c->name, &status),
                    &status);
}

static long do_same_file(const Choice *c)
{
    struct stat named, opened;

    return stat(c->name, &named) < 0 || fstat(*c->fd, &opened) < 0
               ? -1
               : named.st_ino == opened.st_ino;
}

/* A dirty mapping may move the time when it is written, so that comes first. */
static long do_times(const Choice *c)
{
    struct timespec times[] = {{1, 2}, {1000000000, c->number % 1000000000}};
    struct stat status;

    return fsync(*c->fd) < 0 || futimens(*c->fd, times) < 0 ||
                   fstat(*c->fd, &status) < 0
               ? -1
               : status.st_mtim.tv_nsec;
}

static long do_chmod(const Choice *c)
{
    return fchmod(*c->fd, 0600 | (c->number & 0177));
}

static long do_rename(const Choice *c)
{
    static const unsigned flags[] = {0, 0, RENAME_NOREPLACE};

    return renameat2(AT_FDCWD, c->name, AT_FDCWD, c->other, PICK(flags));
}

static long do_link(const Choice *c)
{
    return c->number % 8 ? link(c->name, c->other) : symlink("c", c->other);
}

static long do_remove(const Choice *c)
{
    return c->number % 3 ? unlink(c->name) : rmdir(c->name);
}

static long do_mkdir(__attribute__((unused)) const Choice *c)
{
    return mkdir("d", 0777);
}

static long do_list(const Choice *c)
{
    struct dirent **entries;
    int count = scandir(c->number % 2 ? "." : "d", &entries, NULL, alphasort);

    for (int i = 0; i < count; i++) {
        printf("%s ", entries[i]->d_name);
    }
    return count;
}

int main(int argc, char **argv)
{
#define OPERATION(name)  \
    {                    \
#name, do_##name \
    }
    static const struct {
        const char *name;
        long (*run)(const Choice *c);
    } operations[] = {
        OPERATION(open),  OPERATION(open),   OPERATION(write),
        OPERATION(write), OPERATION(read),   OPERATION(truncate),
        OPERATION(map),   OPERATION(stat),   OPERATION(same_file),
        OPERATION(times), OPERATION(chmod),  OPERATION(rename),
        OPERATION(link),  OPERATION(remove), OPERATION(mkdir),
        OPERATION(list),
    };

    if (argc != 3) {
        errx(EXIT_FAILURE, "usage: file-operations SEED COUNT");
    }
    srandom(strtoul(argv[1], NULL, 0));
    umask(002);
    memset(fds, -1, sizeof(fds));
    for (long left = strtol(argv[2], NULL, 0); left > 0; left--) {
        unsigned which = pick(sizeof(operations) / sizeof(*operations));
        Choice c;
        long result;

        c.name = PICK(names);
        c.other = PICK(names);
        c.fd = &PICK(fds);
        c.offset = pick(MAX_SIZE);
        c.size = pick(MAX_SIZE / 2);
        c.number = random();
        printf("%s %s %s %d: ", operations[which].name, c.name, c.other,
               (int)(c.fd - fds));
        result = operations[which].run(&c);
        printf("%ld\n", result < 0 ? -errno : result);
    }
    return EXIT_SUCCESS;
}
