/*
 * perfboard-truth: names the first place where a decode departs from what the
 * CPUs really executed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "trace-truth/check/decoder.h"
#include "trace-truth/check/match.h"
#include "trace-truth/format/snapshot.h"

enum {
    AGREES,
    DEPARTS,
    TROUBLE
};

static const char usage[] =
    "Usage: perfboard-truth DIR\n"
    "       perfboard-truth DIR SOURCE LISTING\n"
    "\n"
    "Compare a decode with the truth that `--trace-truth DIR` saved.\n"
    "\n"
    "The first form decodes every source with libopencsd. The second reads\n"
    "your decoder's LISTING ('-' for standard input) of one SOURCE, such as\n"
    "cpu0: the output of trc_pkt_lister, one address a line, or lines like\n"
    "those of DIR/SOURCE.truth.\n"
    "\n"
    "The exit status is 0 if they agree, 1 if not, and 2 for trouble.\n";

typedef struct Decode {
    Match *match;
    size_t offset;
} Decode;

G_GNUC_NORETURN G_GNUC_PRINTF(1, 2) static void die(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    fprintf(stderr, "perfboard-truth: %s\n", g_strdup_vprintf(format, args));
    va_end(args);
    exit(TROUBLE);
}

static FILE *open_or_die(const char *path)
{
    FILE *file = fopen(path, "re");

    if (!file) {
        die("cannot read %s: %s", path, g_strerror(errno));
    }
    return file;
}

static Match *open_truth(const char *folder, const char *source)
{
    g_autofree char *path = g_strconcat(folder, "/", source, ".truth", NULL);

    return match_new(open_or_die(path));
}

/* The decode has ended, at @place. Say how it compares. */
static int conclude(Match *match, const char *source, const char *place)
{
    if (!match->truth_has && match_step(match, &(Step){.kind = STEP_END})) {
        printf("%s: %" PRIu64 " instructions and %" PRIu64
               " exceptions agree\n",
               source, match->instructions, match->exceptions);
        return AGREES;
    }
    printf("%s: the decode departs from the truth after %" PRIu64
           " instructions\n"
           "  truth:  %s (%s.truth, line %" PRIu64 ")\n"
           "  decode: %s (%s)\n",
           source, match->instructions, match->truth_has, source,
           match->truth_line, match->decode_has, place);
    return DEPARTS;
}

static bool read_opcode(void *opaque, uint64_t address, uint32_t *opcode)
{
    return match_read_opcode(((Decode *)opaque)->match, address, opcode);
}

static bool take_element(void *opaque, const ocsd_generic_trace_elem *element,
                         size_t offset)
{
    const ocsd_pe_context *context = &element->context;
    Decode *decode = opaque;
    Step step = {0};

    decode->offset = offset;
    switch (element->elem_type) {
    case OCSD_GEN_TRC_ELEM_INSTR_RANGE:
        step = (Step){STEP_RANGE, element->st_addr, .end = element->en_addr};
        break;
    case OCSD_GEN_TRC_ELEM_EXCEPTION:
        step = (Step){STEP_EXCEPTION, element->en_addr,
                      .type = element->exception_number};
        break;
    case OCSD_GEN_TRC_ELEM_PE_CONTEXT:
        step.kind = STEP_CONTEXT;
        step.context[CONTEXT_EL] = context->exception_level;
        step.context[CONTEXT_ID] =
            context->ctxt_id_valid ? context->context_id : STEP_UNKNOWN;
        step.context[CONTEXT_VMID] =
            context->vmid_valid ? context->vmid : STEP_UNKNOWN;
        break;
    case OCSD_GEN_TRC_ELEM_TRACE_ON:
        match_forget_context(decode->match);
        return true;
    default:
        return true;
    }
    return match_step(decode->match, &step);
}

static int decode_source(const char *folder, const SnapshotSource *source)
{
    g_autofree char *path =
        g_strconcat(folder, "/", source->sink, ".bin", NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) frames = g_mapped_file_new(path, false, &error);
    g_autoptr(Match) match = open_truth(folder, source->name);
    g_autofree char *place = NULL;
    const uint32_t *regs = source->registers;
    Decode decode = {.match = match};
    Decoder decoder = {
        .registers = {regs[SNAPSHOT_CONFIGR], regs[SNAPSHOT_TRACEIDR],
                      regs[SNAPSHOT_IDR0], regs[SNAPSHOT_IDR1],
                      regs[SNAPSHOT_IDR2]},
        .opaque = &decode,
        .read_opcode = read_opcode,
        .element = take_element,
    };
    bool failed;

    if (!frames) {
        die("%s", error->message);
    }
    match->expects_exceptions = true;
    failed = !decoder_run(&decoder, g_mapped_file_get_contents(frames),
                          g_mapped_file_get_length(frames));
    place = g_strdup_printf(
        "%s.bin, byte %zu%s", source->sink, decode.offset,
        failed && !match->truth_has ? "; OpenCSD rejects what follows" : "");
    return conclude(match, source->name, place);
}

static int decode_snapshot(const char *folder)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) sources = snapshot_read(folder, &error);
    int status = AGREES;

    if (!sources) {
        die("%s", error->message);
    }
    if (sources->len == 0) {
        die("%s holds no trace: no ETM ran, or QEMU was killed", folder);
    }
    for (unsigned i = 0; i < sources->len; i++) {
        status |= decode_source(folder, sources->pdata[i]);
    }
    return status;
}

static int compare_listing(const char *folder, const char *source,
                           const char *path)
{
    g_autoptr(Match) match = open_truth(folder, source);
    FILE *listing = g_str_equal(path, "-") ? stdin : open_or_die(path);
    g_autofree char *line = NULL;
    g_autofree char *place = NULL;
    size_t size = 0, number = 0;
    Step step;

    while (getline(&line, &size, listing) >= 0) {
        number++;
        if (step_parse(line, &step) && !match_step(match, &step)) {
            break;
        }
    }
    fclose(listing);
    place = g_strdup_printf("%s, line %zu", path, number);
    return conclude(match, source, place);
}

int main(int argc, char **argv)
{
    if (argc == 2 && g_str_equal(argv[1], "--help")) {
        fputs(usage, stdout);
        return 0;
    }
    if (argc == 2) {
        return decode_snapshot(argv[1]);
    }
    if (argc == 4) {
        return compare_listing(argv[1], argv[2], argv[3]);
    }
    fputs(usage, stderr);
    return TROUBLE;
}
