/*
 * Recording the truth of Processor Trace. Each CPU that traces is one source,
 * with a sink of its own, whichever buffers its packets went to.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "trace-truth/record/pt.h"

#include <inttypes.h>

#include "trace-truth/format/image.h"
#include "trace-truth/format/snapshot.h"

/* Only a jump that the trace unit cannot see, as into SMM, makes a longer one.
 */
#define MAX_RUN (1 << 24)

struct PtTruthCpu {
    SnapshotSource source; /* it has an image once its files are open */
    const char *folder;
    TruthReadCode *read_code;
    void *opaque;
    Output lines, packets;
    PtTruthContext context;
};

struct PtTruth {
    char *folder;
    GPtrArray *cpus; /* by index, with gaps */
};

PtTruth *pt_truth_new(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) no_sources = g_ptr_array_new();
    PtTruth *truth;

    /* An earlier run's index must not describe this run's files. */
    if (!truth_make_folder(folder, error) ||
        !snapshot_write_pt(folder, no_sources, error)) {
        return NULL;
    }
    truth = g_new(PtTruth, 1);
    *truth =
        (PtTruth){g_strdup(folder), g_ptr_array_new_with_free_func(g_free)};
    return truth;
}

PtTruthCpu *pt_truth_cpu(PtTruth *truth, unsigned index,
                         TruthReadCode *read_code, void *opaque)
{
    PtTruthCpu *cpu;

    g_ptr_array_set_size(truth->cpus, (int)MAX(truth->cpus->len, index + 1));
    cpu = truth->cpus->pdata[index];
    if (!cpu) {
        cpu = truth->cpus->pdata[index] = g_new0(PtTruthCpu, 1);
        cpu->source.name = cpu->source.sink = g_strdup_printf("cpu%u", index);
        cpu->folder = truth->folder;
    }
    cpu->read_code = read_code;
    cpu->opaque = opaque;
    return cpu;
}

static void pt_truth_open(PtTruthCpu *cpu)
{
    if (!cpu->source.image) {
        cpu->source.image = image_new();
        truth_output_init(&cpu->lines, cpu->folder, cpu->source.name, ".truth");
        truth_output_init(&cpu->packets, cpu->folder, cpu->source.sink, ".bin");
    }
}

void pt_truth_packets(PtTruthCpu *cpu, const uint8_t *bytes, size_t size)
{
    if (size) {
        pt_truth_open(cpu);
        truth_output_write(&cpu->packets, bytes, size);
    }
}

/* Write down some code within one page, unless all of it is known already. */
static void pt_truth_code(PtTruthCpu *cpu, uint64_t address, size_t size)
{
    uint8_t bytes[IMAGE_PAGE_SIZE];

    if (cpu->read_code(cpu->opaque, address, bytes, size) &&
        image_write(cpu->source.image, address, bytes, size)) {
        truth_output_print(&cpu->lines, "bytes %" PRIx64, address);
        for (size_t i = 0; i < size; i++) {
            truth_output_print(&cpu->lines, " %02x", bytes[i]);
        }
        truth_output_print(&cpu->lines, "\n");
    }
}

void pt_truth_run(PtTruthCpu *cpu, const PtTruthContext *context,
                  uint64_t start, uint64_t end, bool traced)
{
    bool has_code = traced && end - start <= MAX_RUN;

    pt_truth_open(cpu);
    if (context->cr3 != cpu->context.cr3 ||
        context->code_bits != cpu->context.code_bits) {
        cpu->context = *context;
        truth_output_print(&cpu->lines, "context cr3=%" PRIx64 " width=%x\n",
                           context->cr3, context->code_bits / 8);
    }
    for (uint64_t address = start, size; has_code && address != end;
         address += size) {
        size = MIN(end - address, IMAGE_PAGE_SIZE - address % IMAGE_PAGE_SIZE);
        pt_truth_code(cpu, address, size);
    }
    truth_output_range(&cpu->lines, start, end, traced);
}

void pt_truth_event(PtTruthCpu *cpu, unsigned vector, uint64_t address,
                    bool traced)
{
    pt_truth_open(cpu);
    truth_output_exception(&cpu->lines, vector, address, traced);
}

static void pt_truth_close(PtTruthCpu *cpu, GError **error)
{
    if (cpu->source.image) {
        truth_output_close(&cpu->lines, error);
        truth_output_close(&cpu->packets, error);
        g_hash_table_unref(cpu->source.image);
    }
    g_free(cpu->source.name);
}

bool pt_truth_finish(PtTruth *truth, GError **error)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    GError *first_error = NULL;

    while (g_ptr_array_remove(truth->cpus, NULL)) {
        continue;
    }
    for (unsigned i = 0; i < truth->cpus->len; i++) {
        PtTruthCpu *cpu = truth->cpus->pdata[i];

        if (cpu->source.image) {
            g_ptr_array_add(sources, &cpu->source);
        }
    }
    snapshot_write_pt(truth->folder, sources, &first_error);
    for (unsigned i = 0; i < truth->cpus->len; i++) {
        pt_truth_close(truth->cpus->pdata[i], &first_error);
    }
    g_ptr_array_unref(truth->cpus);
    g_free(truth->folder);
    g_free(truth);
    if (first_error) {
        g_propagate_error(error, first_error);
    }
    return !first_error;
}
