/*
 * Choosing and ordering kernel modules.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/boot/modules.h"

#include <gelf.h>

#include "launcher/cli/message.h"
#include "launcher/boot/unpack.h"

static const char *const wanted[] = {
    /* To boot. EROFS asks for its checksum by name, not by symbol. */
    "virtio_pci",
    "virtio_mmio",
    "virtio_blk",
    "virtio_console",
    "crc32c_generic",
    "erofs",
    "overlay",
    "virtiofs",
    "9pnet_virtio",
    "9p",
    "unix",
    "virtio_net",
    /* For the boards */
    "configfs",
    "coresight_funnel",
    "coresight_replicator",
    "coresight_tmc",
    "coresight_etm4x",
    "coresight_trbe",
    "arm_spe_pmu",
    "intel_uncore",
    "intel_cstate",
    "rapl",
    "msr",
    "cpuid",
};

/* Fill @paths, which maps a module's name to its file. */
static void find_files(const char *folder, GHashTable *paths)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    const char *file;

    while (dir && (file = g_dir_read_name(dir))) {
        g_autofree char *path = g_build_filename(folder, file, NULL);
        const char *suffix = strstr(file, ".ko");

        if (suffix && (!suffix[3] || suffix[3] == '.')) {
            g_hash_table_insert(
                paths, g_strdelimit(g_strndup(file, suffix - file), "-", '_'),
                g_steal_pointer(&path));
        } else if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
            find_files(path, paths);
        }
    }
}

/* The value of a module's "key=value" string; empty if there is none. */
static char *module_info(GBytes *contents, const char *key)
{
    Elf *elf = elf_memory((char *)g_bytes_get_data(contents, NULL),
                          g_bytes_get_size(contents));
    Elf_Scn *section = NULL;
    Elf_Data *data = NULL;
    char *value = NULL;
    GElf_Shdr header;
    size_t names = 0;

    elf_getshdrstrndx(elf, &names);
    while ((section = elf_nextscn(elf, section))) {
        if (gelf_getshdr(section, &header) &&
            !g_strcmp0(elf_strptr(elf, names, header.sh_name), ".modinfo")) {
            data = elf_rawdata(section, NULL);
        }
    }
    for (size_t at = 0; data && data->d_buf && at < data->d_size && !value;) {
        g_autofree char *line =
            g_strndup((char *)data->d_buf + at, data->d_size - at);

        if (g_str_has_prefix(line, key)) {
            value = g_strdup(line + strlen(key));
        }
        at += strlen(line) + 1;
    }
    elf_end(elf);
    return value ? value : g_strdup("");
}

/* A module that has no file is built in, or absent; the guest finds out. */
static void add(Modules *modules, GHashTable *paths, const char *name)
{
    g_autofree char *path = g_strdup(g_hash_table_lookup(paths, name));
    g_autofree char *depends = NULL;
    g_autoptr(GBytes) file = NULL;
    g_auto(GStrv) others = NULL;
    Module *module;

    if (!g_hash_table_remove(paths, name)) {
        return;
    }
    file = file_map("module", path);
    module = g_new(Module, 1);
    module->name = g_strconcat(name, ".ko", NULL);
    module->contents = unpack(file, path);
    depends = module_info(module->contents, "depends=");
    others = g_strsplit(g_strdelimit(depends, "-", '_'), ",", -1);
    for (char **other = others; *other; other++) {
        add(modules, paths, *other);
    }
    g_ptr_array_add(modules->order, module);
    if (!modules->release) {
        modules->release = module_info(module->contents, "vermagic=");
        g_strdelimit(modules->release, " /", '\0');
    }
}

Modules *modules_load(const char *folder)
{
    g_autoptr(GHashTable) paths =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *top = g_build_filename(folder, "kernel", NULL);
    Modules *modules = g_new0(Modules, 1);

    elf_version(EV_CURRENT);
    find_files(top, paths);
    if (g_hash_table_size(paths) == 0) {
        fatal("%s has no modules under kernel/: give --modules a folder like "
              "lib/modules/RELEASE",
              folder);
    }
    modules->order = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        add(modules, paths, wanted[i]);
    }
    return modules;
}
