/*
 * perf finds a file by the build id that was recorded with it, so it never
 * takes the host's libc for the guest's. The index holds only links.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/host-perf/symbols.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <gelf.h>
#include <gio/gio.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "launcher/cli/home.h"
#include "launcher/cli/message.h"

#define OPEN_FOLDERS 32

/* In the folder of an unpacked image: a link to it, and its identity then. */
#define ORIGIN "origin"
#define STAMP "stamp"

char *symbols_folder(void)
{
    return cache_folder("symbols");
}

static char *note_build_id(Elf_Data *data)
{
    size_t at = 0, name, value;
    GElf_Nhdr note;

    while (data && (at = gelf_getnote(data, at, &note, &name, &value))) {
        const guchar *bytes = data->d_buf;

        if (note.n_type == NT_GNU_BUILD_ID && note.n_descsz > 1 &&
            note.n_namesz == sizeof(ELF_NOTE_GNU) &&
            memcmp(bytes + name, ELF_NOTE_GNU, note.n_namesz) == 0) {
            GString *id = g_string_new(NULL);

            for (size_t i = 0; i < note.n_descsz; i++) {
                g_string_append_printf(id, "%02x", bytes[value + i]);
            }
            return g_string_free(id, false);
        }
    }
    return NULL;
}

static char *build_id(Elf *elf)
{
    Elf_Scn *section = NULL;
    char *id = NULL;
    GElf_Shdr header;

    while (!id && (section = elf_nextscn(elf, section))) {
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_NOTE) {
            id = note_build_id(elf_getdata(section, NULL));
        }
    }
    return id;
}

static void make_link(const char *target, const char *path)
{
    if (symlink(target, path) < 0 && errno != EEXIST) {
        fatal("cannot make %s: %s; set PERFBOARD_CACHE to a folder with room",
              path, g_strerror(errno));
    }
}

/*
 * The index's path for @elf, or NULL if it has no build id. Unless
 * its folder is reached by a link, perf annotates the host's file of that name.
 */
static char *index_path(Elf *elf)
{
    g_autofree char *id = build_id(elf);
    g_autofree char *name = NULL, *folder = NULL, *group = NULL;
    g_autofree char *target = NULL, *link = NULL;

    if (!id) {
        return NULL;
    }
    name = g_strconcat("symbols/files/", id, NULL);
    folder = cache_folder(name);
    g_free(name);
    name = g_strdup_printf("symbols/.build-id/%.2s", id);
    group = cache_folder(name);
    target = g_strconcat("../../files/", id, NULL);
    link = g_build_filename(group, id + 2, NULL);
    make_link(target, link);
    return g_build_filename(folder, "elf", NULL);
}

/* A vmlinux holds the vDSO that it maps into every process, and its release. */
static void add_vdso(Elf *kernel)
{
    static const char banner[] = "Linux version ";
    size_t size;
    char *file = elf_rawfile(kernel, &size), *end = file + size, *at = file;
    const char *release = memmem(file, size, banner, strlen(banner));
    g_autofree char *folder = cache_folder("symbols/vdsos");

    while (release && (at = memmem(at + 1, end - at - 1, ELFMAG, SELFMAG))) {
        const Elf64_Ehdr *vdso = (const void *)at;

        if (vdso->e_ident[EI_CLASS] == ELFCLASS64 && vdso->e_type == ET_DYN) {
            const char *name = release + strlen(banner);
            g_autofree char *path = g_strdup_printf(
                "%s/%s-%.*s", folder,
                vdso->e_machine == EM_X86_64 ? "x86_64" : "aarch64",
                (int)strcspn(name, " "), name);
            size_t length =
                vdso->e_shoff + (size_t)vdso->e_shnum * vdso->e_shentsize;

            g_file_set_contents(path, at, MIN((gssize)length, end - at), NULL);
            return;
        }
    }
}

void symbols_add_file(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    Elf *elf =
        elf_version(EV_CURRENT) ? elf_begin(fd, ELF_C_READ_MMAP, NULL) : NULL;
    g_autofree char *link = index_path(elf);

    if (link && access(link, R_OK) < 0) {
        if (g_str_has_suffix(path, "vmlinux")) {
            add_vdso(elf);
        }
        unlink(link);
        make_link(path, link);
    }
    elf_end(elf);
    close(fd);
}

static int add_entry(const char *path, const struct stat *status,
                     G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *where)
{
    if (S_ISREG(status->st_mode)) {
        symbols_add_file(path);
    }
    return 0;
}

static int remove_entry(const char *path,
                        G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *where)
{
    remove(path);
    return 0;
}

static bool is_current(const char *folder)
{
    g_autofree char *origin = g_build_filename(folder, ORIGIN, NULL);
    g_autofree char *stamp = g_build_filename(folder, STAMP, NULL);
    g_autofree char *now = file_identity(origin), *then = NULL;

    return g_file_get_contents(stamp, &then, NULL, NULL) &&
           g_str_equal(now, then);
}

/* What was left half done goes too, since the caller holds the lock. */
static void remove_outdated(const char *images)
{
    g_autoptr(GDir) dir = g_dir_open(images, 0, NULL);
    const char *name;

    while (dir && (name = g_dir_read_name(dir))) {
        g_autofree char *folder = g_build_filename(images, name, NULL);

        if (!is_current(folder)) {
            nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
        }
    }
}

static void unpack_image(const char *image, const char *folder,
                         const char *tree)
{
    g_autofree char *origin = g_build_filename(folder, ORIGIN, NULL);
    g_autofree char *stamp = g_build_filename(folder, STAMP, NULL);
    g_autofree char *identity = file_identity(image);
    g_autofree char *images = g_path_get_dirname(folder);
    g_autofree char *tool = home_path("fsck.erofs");
    g_autofree char *extract = g_strconcat("--extract=", tree, NULL);
    g_autoptr(GSubprocess) process = NULL;
    g_autoptr(GError) error = NULL;

    if (mkdir(folder, 0755) < 0 || symlink(image, origin) < 0) {
        fatal("cannot make %s: %s; set PERFBOARD_CACHE to a folder with room",
              folder, g_strerror(errno));
    }
    process = g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE, &error, tool,
                               extract, "--no-preserve", image, NULL);
    if (process && g_subprocess_wait_check(process, NULL, &error)) {
        /* Another image may hold what has just been removed from the index. */
        nftw(images, add_entry, OPEN_FOLDERS, FTW_PHYS);
        g_file_set_contents(stamp, identity, -1, &error);
    }
    if (error) {
        fatal("cannot unpack %s into %s: %s; set PERFBOARD_CACHE to a folder "
              "with room",
              image, folder, error->message);
    }
}

char *symbols_add_image(const char *image)
{
    g_autofree char *images = cache_folder("symbols/images");
    g_autofree char *name =
        g_compute_checksum_for_string(G_CHECKSUM_MD5, image, -1);
    g_autofree char *folder = g_build_filename(images, name, NULL);
    char *tree = g_build_filename(folder, "tree", NULL);
    int lock = open(images, O_RDONLY | O_CLOEXEC);

    flock(lock, LOCK_EX);
    if (!is_current(folder)) {
        remove_outdated(images);
        unpack_image(image, folder, tree);
    }
    close(lock);
    return tree;
}
