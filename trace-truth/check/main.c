/*
 * perfboard-truth: names the first place where a decode departs from what the
 * CPUs really executed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "trace-truth/check/follow.h"
#include "trace-truth/check/pt-decoder.h"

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
    "The first form decodes every source, with OpenCSD or libipt. The second\n"
    "reads your decoder's LISTING ('-' for standard input) of one SOURCE, "
    "such\n"
    "as cpu0: the output of trc_pkt_lister, one address a line, or lines like\n"
    "those of DIR/SOURCE.truth.\n"
    "\n"
    "The exit status is 0 if they agree, 1 if not, and 2 for trouble.\n";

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

    return match_new(open_or_die(path), pt_decoder_length);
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

static int decode_source(const char *folder, const SnapshotSource *source)
{
    g_autofree char *path =
        g_strconcat(folder, "/", source->sink, ".bin", NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &error);
    g_autoptr(Match) match = open_truth(folder, source->name);
    g_autoptr(GBytes) trace = NULL;
    g_autoptr(GString) place = g_string_new(NULL);
    Followed followed;

    if (!file) {
        die("%s", error->message);
    }
    trace = g_mapped_file_get_bytes(file);
    match->expects_exceptions = true;
    followed = source->is_pt ? follow_pt(match, trace)
                             : follow_etm(match, source, trace);
    g_string_printf(place, "%s.bin, byte %" PRIu64, source->sink,
                    followed.offset);
    if (followed.complaint && !match->truth_has) {
        g_string_append_printf(place, "; %s", followed.complaint);
    }
    g_free(followed.complaint);
    return conclude(match, source->name, place->str);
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
        die("%s holds no trace: nothing was traced, or QEMU was killed",
            folder);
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
