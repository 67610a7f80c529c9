/*
 * Recording the truth of an ETM. A CPU has one stream of it for each sink and
 * trace ID that it uses, because a decoder sees each as a source of its own.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "trace-truth/record/record.h"

#include <inttypes.h>
#include <string.h>

#include "trace-truth/format/image.h"

typedef struct Stream {
    SnapshotSource source;
    Output output;
    TruthContext context;
} Stream;

struct TruthCpu {
    const Truth *truth;
    unsigned index;
    TruthReadCode *read_code;
    void *opaque;
    GPtrArray *streams;
    Stream *current;
};

struct Truth {
    char *folder;
    GPtrArray *cpus;
    GPtrArray *sinks;
};

Truth *truth_new(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) no_sources = g_ptr_array_new();
    Truth *truth;

    /* An earlier run's index must not describe this run's files. */
    if (!truth_make_folder(folder, error) ||
        !snapshot_write(folder, no_sources, error)) {
        return NULL;
    }
    truth = g_new0(Truth, 1);
    truth->folder = g_strdup(folder);
    truth->cpus = g_ptr_array_new_with_free_func(g_free);
    truth->sinks = g_ptr_array_new_with_free_func(g_free);
    return truth;
}

TruthCpu *truth_add_cpu(Truth *truth, TruthReadCode *read_code, void *opaque)
{
    TruthCpu *cpu = g_new0(TruthCpu, 1);

    cpu->truth = truth;
    cpu->index = truth->cpus->len;
    cpu->read_code = read_code;
    cpu->opaque = opaque;
    cpu->streams = g_ptr_array_new();
    g_ptr_array_add(truth->cpus, cpu);
    return cpu;
}

void *truth_add_sink(Truth *truth, const char *name)
{
    Output *output = g_new0(Output, 1);

    truth_output_init(output, truth->folder, name, ".bin");
    g_ptr_array_add(truth->sinks, output);
    return output;
}

void truth_frames(void *sink, const uint8_t *frames, size_t size)
{
    truth_output_write(sink, frames, size);
}

static Stream *truth_find_stream(TruthCpu *cpu, const char *sink, uint32_t id)
{
    unsigned count = cpu->streams->len;
    Stream *stream;

    for (unsigned i = 0; i < count; i++) {
        stream = cpu->streams->pdata[i];
        if (g_str_equal(stream->source.sink, sink) &&
            (stream->source.is_raw ||
             stream->source.registers[SNAPSHOT_TRACEIDR] == id)) {
            return stream;
        }
    }
    stream = g_new0(Stream, 1);
    stream->source.name = count ? g_strdup_printf("cpu%u.%u", cpu->index, count)
                                : g_strdup_printf("cpu%u", cpu->index);
    stream->source.sink = g_strdup(sink);
    stream->source.image = image_new();
    stream->context.el = UINT32_MAX;
    truth_output_init(&stream->output, cpu->truth->folder, stream->source.name,
                      ".truth");
    g_ptr_array_add(cpu->streams, stream);
    return stream;
}

void truth_start(TruthCpu *cpu, const char *sink, bool is_raw,
                 const uint32_t registers[SNAPSHOT_REGISTERS])
{
    cpu->current = NULL;
    if (sink) {
        cpu->current =
            truth_find_stream(cpu, sink, registers[SNAPSHOT_TRACEIDR]);
        cpu->current->source.is_raw = is_raw;
        memcpy(cpu->current->source.registers, registers,
               sizeof(cpu->current->source.registers));
    }
}

/* Write down @count words within one page, unless all are known already. */
static void truth_record_code(TruthCpu *cpu, uint64_t address, size_t count)
{
    Stream *stream = cpu->current;
    uint32_t words[IMAGE_PAGE_SIZE / 4];

    if (cpu->read_code(cpu->opaque, address, words, 4 * count) &&
        image_write(stream->source.image, address, words, 4 * count)) {
        truth_output_print(&stream->output, "code %" PRIx64, address);
        for (size_t i = 0; i < count; i++) {
            truth_output_print(&stream->output, " %08x",
                               GUINT32_FROM_LE(words[i]));
        }
        truth_output_print(&stream->output, "\n");
    }
}

void truth_run(TruthCpu *cpu, const TruthContext *context, uint64_t start,
               uint64_t first_traced, uint64_t end)
{
    Stream *stream = cpu->current;

    if (!stream) {
        return;
    }
    if (memcmp(context, &stream->context, sizeof(*context)) != 0) {
        stream->context = *context;
        truth_output_print(&stream->output, "context el=%x id=%x vmid=%x\n",
                           context->el, context->context_id, context->vmid);
    }
    truth_output_range(&stream->output, start, first_traced, false);
    for (uint64_t address = first_traced, size; address != end;
         address += size) {
        size = MIN(end - address, IMAGE_PAGE_SIZE - address % IMAGE_PAGE_SIZE);
        truth_record_code(cpu, address, size / 4);
    }
    truth_output_range(&stream->output, first_traced, end, true);
}

void truth_exception(TruthCpu *cpu, unsigned type, uint64_t return_address,
                     bool traced)
{
    if (cpu->current) {
        truth_output_exception(&cpu->current->output, type, return_address,
                               traced);
    }
}

static void truth_close_stream(Stream *stream, GError **error)
{
    truth_output_close(&stream->output, error);
    g_hash_table_unref(stream->source.image);
    g_free(stream->source.name);
    g_free(stream->source.sink);
}

bool truth_finish(Truth *truth, GError **error)
{
    /* A Stream starts with its SnapshotSource. */
    g_autoptr(GPtrArray) streams = g_ptr_array_new_with_free_func(g_free);
    GError *first_error = NULL;

    for (unsigned i = 0; i < truth->cpus->len; i++) {
        TruthCpu *cpu = truth->cpus->pdata[i];

        g_ptr_array_extend_and_steal(streams, cpu->streams);
    }
    snapshot_write(truth->folder, streams, &first_error);
    for (unsigned i = 0; i < streams->len; i++) {
        truth_close_stream(streams->pdata[i], &first_error);
    }
    for (unsigned i = 0; i < truth->sinks->len; i++) {
        truth_output_close(truth->sinks->pdata[i], &first_error);
    }
    g_ptr_array_unref(truth->cpus);
    g_ptr_array_unref(truth->sinks);
    g_free(truth->folder);
    g_free(truth);
    if (first_error) {
        g_propagate_error(error, first_error);
    }
    return !first_error;
}
