/*
 * Writing and reading a snapshot's index. Source NAME has a core, NAME.ini,
 * with its code in NAME.mem. An ETM has its registers in NAME-etm.ini.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "trace-truth/format/snapshot.h"

#include <inttypes.h>
#include <string.h>

#include "trace-truth/format/image.h"

#define PT_GROUP "intel_pt"
#define RAW_FORMAT "source_data"

static const struct {
    const char *name;
    uint32_t offset;
} registers[SNAPSHOT_REGISTERS] = {
    [SNAPSHOT_CONFIGR] = {"TRCCONFIGR", 0x010},
    [SNAPSHOT_TRACEIDR] = {"TRCTRACEIDR", 0x040},
    [SNAPSHOT_IDR0] = {"TRCIDR0", 0x1e0},
    [SNAPSHOT_IDR1] = {"TRCIDR1", 0x1e4},
    [SNAPSHOT_IDR2] = {"TRCIDR2", 0x1e8},
    [SNAPSHOT_IDR8] = {"TRCIDR8", 0x180},
    {"TRCIDR9", 0x184},
    {"TRCIDR10", 0x188},
    {"TRCIDR11", 0x18c},
    {"TRCIDR12", 0x190},
    {"TRCIDR13", 0x194},
    [SNAPSHOT_DEVARCH] = {"TRCDEVARCH", 0xfbc},
};

uint32_t snapshot_register_offset(SnapshotRegister which)
{
    return registers[which].offset;
}

static bool save(const char *folder, const char *name, const char *suffix,
                 const GString *contents, GError **error)
{
    g_autofree char *path = g_strconcat(folder, "/", name, suffix, NULL);

    return g_file_set_contents(path, contents->str, (gssize)contents->len,
                               error);
}

static bool write_core(const char *folder, const SnapshotSource *source,
                       const char *type, GError **error)
{
    g_autoptr(GString) ini = g_string_new(NULL);
    g_autoptr(GString) memory = g_string_new(NULL);
    GHashTableIter pages;
    void *value;

    g_string_printf(ini, "[device]\nname=%s\nclass=core\ntype=%s\n",
                    source->name, type);
    /* OpenCSD misreads a file's other regions if one starts at offset 0. */
    memset(g_string_set_size(memory, IMAGE_PAGE_SIZE)->str, 0, IMAGE_PAGE_SIZE);
    g_hash_table_iter_init(&pages, source->image);
    while (g_hash_table_iter_next(&pages, NULL, &value)) {
        const ImagePage *page = value;

        g_string_append_printf(ini,
                               "\n[dump%zu]\nfile=%s.mem\naddress=0x%" PRIx64
                               "\noffset=0x%zx\nlength=0x%x\n",
                               memory->len / IMAGE_PAGE_SIZE, source->name,
                               page->address, memory->len, IMAGE_PAGE_SIZE);
        g_string_append_len(memory, (const char *)page->bytes, IMAGE_PAGE_SIZE);
    }
    return save(folder, source->name, ".ini", ini, error) &&
           save(folder, source->name, ".mem", memory, error);
}

static bool write_etm(const char *folder, const SnapshotSource *source,
                      GError **error)
{
    g_autoptr(GString) ini = g_string_new(NULL);
    bool is_ete = source->registers[SNAPSHOT_DEVARCH];

    g_string_printf(ini,
                    "[device]\nname=%s-etm\nclass=trace_source\ntype=%s\n"
                    "\n[regs]\n",
                    source->name, is_ete ? "ETE" : "ETM4");
    for (unsigned i = 0; i < SNAPSHOT_DEVARCH + (unsigned)is_ete; i++) {
        g_string_append_printf(ini, "%s=0x%08x\n", registers[i].name,
                               source->registers[i]);
    }
    return save(folder, source->name, "-etm.ini", ini, error);
}

static bool is_first_in_sink(const GPtrArray *sources, unsigned index)
{
    SnapshotSource **all = (SnapshotSource **)sources->pdata;
    unsigned first = 0;

    while (!g_str_equal(all[first]->sink, all[index]->sink)) {
        first++;
    }
    return first == index;
}

static bool write_trace_ini(const char *folder, const GPtrArray *sources,
                            GError **error)
{
    g_autoptr(GString) ini = g_string_new("[trace_buffers]\nbuffers=");
    g_autoptr(GString) buffers = g_string_new(NULL);
    g_autoptr(GString) routes = g_string_new("\n[source_buffers]\n");
    g_autoptr(GString) cores = g_string_new("\n[core_trace_sources]\n");

    for (unsigned i = 0; i < sources->len; i++) {
        const SnapshotSource *s = sources->pdata[i];

        if (is_first_in_sink(sources, i)) {
            g_string_append_printf(ini, "%s%s", i ? "," : "", s->sink);
            g_string_append_printf(
                buffers, "\n[%s]\nname=%s\nfile=%s.bin\nformat=%s\n", s->sink,
                s->sink, s->sink, s->is_raw ? RAW_FORMAT : "coresight");
        }
        g_string_append_printf(routes, "%s-etm=%s\n", s->name, s->sink);
        g_string_append_printf(cores, "%s=%s-etm\n", s->name, s->name);
    }
    g_string_append_printf(ini, "\n%s%s%s", buffers->str, routes->str,
                           cores->str);
    return save(folder, "trace", ".ini", ini, error);
}

bool snapshot_write(const char *folder, const GPtrArray *sources,
                    GError **error)
{
    g_autoptr(GString) ini =
        g_string_new("[snapshot]\nversion=1.0\n\n[trace]\nmetadata=trace.ini\n"
                     "\n[device_list]\n");

    for (unsigned i = 0; i < sources->len; i++) {
        const SnapshotSource *source = sources->pdata[i];

        if (!write_core(folder, source,
                        source->registers[SNAPSHOT_DEVARCH] ? "ARM-AA64"
                                                            : "ARMv8.3-A",
                        error) ||
            !write_etm(folder, source, error)) {
            return false;
        }
        g_string_append_printf(ini, "device%u=%s.ini\ndevice%u=%s-etm.ini\n",
                               2 * i, source->name, 2 * i + 1, source->name);
    }
    return write_trace_ini(folder, sources, error) &&
           save(folder, "snapshot", ".ini", ini, error);
}

bool snapshot_write_pt(const char *folder, const GPtrArray *sources,
                       GError **error)
{
    g_autoptr(GString) ini = g_string_new("[" PT_GROUP "]\n");

    for (unsigned i = 0; i < sources->len; i++) {
        const SnapshotSource *source = sources->pdata[i];

        if (!write_core(folder, source, "x86", error)) {
            return false;
        }
        g_string_append_printf(ini, "%s=%s\n", source->name, source->sink);
    }
    return save(folder, "trace", ".ini", ini, error);
}

static GKeyFile *load(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_strconcat(folder, "/", name, ".ini", NULL);
    g_autoptr(GKeyFile) ini = g_key_file_new();

    if (!g_key_file_load_from_file(ini, path, G_KEY_FILE_NONE, error)) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    return g_steal_pointer(&ini);
}

static bool read_source(const char *folder, GKeyFile *trace,
                        SnapshotSource *source, GError **error)
{
    g_autofree char *etm = g_strconcat(source->name, "-etm", NULL);
    g_autoptr(GKeyFile) ini = load(folder, etm, error);
    g_autofree char *format = NULL;
    bool is_ete = ini && g_key_file_has_key(ini, "regs", "TRCDEVARCH", NULL);

    for (unsigned i = 0; i < SNAPSHOT_DEVARCH + (unsigned)is_ete; i++) {
        g_autofree char *value =
            ini ? g_key_file_get_value(ini, "regs", registers[i].name, error)
                : NULL;

        if (!value) {
            return false;
        }
        source->registers[i] = g_ascii_strtoull(value, NULL, 0);
    }
    source->sink = g_key_file_get_value(trace, "source_buffers", etm, error);
    if (!source->sink) {
        return false;
    }
    format = g_key_file_get_value(trace, source->sink, "format", NULL);
    source->is_raw = g_strcmp0(format, RAW_FORMAT) == 0;
    return true;
}

static void free_source(void *data)
{
    SnapshotSource *source = data;

    g_free(source->name);
    g_free(source->sink);
    g_free(source);
}

GPtrArray *snapshot_read(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(free_source);
    g_autoptr(GKeyFile) trace = load(folder, "trace", error);
    bool is_pt = trace && g_key_file_has_group(trace, PT_GROUP);
    g_auto(GStrv) names =
        trace ? g_key_file_get_keys(
                    trace, is_pt ? PT_GROUP : "core_trace_sources", NULL, error)
              : NULL;

    if (!names) {
        return NULL;
    }
    for (char **name = names; *name; name++) {
        SnapshotSource *source = g_new0(SnapshotSource, 1);

        source->name = g_strdup(*name);
        g_ptr_array_add(sources, source);
        source->is_pt = is_pt;
        if (is_pt) {
            source->sink = g_key_file_get_value(trace, PT_GROUP, *name, NULL);
        } else if (!read_source(folder, trace, source, error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&sources);
}
