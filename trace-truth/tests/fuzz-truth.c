/*
 * A libFuzzer target: any text as a snapshot's index, as a truth file and,
 * after a NUL, as a listing.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "trace-truth/check/match.h"
#include "trace-truth/format/snapshot.h"
#include "tests/fuzz-input.h"

/* Both files of the index are links to one in memory, which any run can share.
 */
static char *make_folder(int file)
{
    static const char *const names[] = {"trace.ini", "cpu0-etm.ini"};
    g_autofree char *target = g_strdup_printf("/proc/self/fd/%d", file);
    char *folder =
        g_strdup_printf("%s/fuzz-index/%d", g_getenv("PERFBOARD_BUILD"), file);

    g_assert_no_errno(g_mkdir_with_parents(folder, 0755));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL);

        g_assert_true(symlink(target, path) == 0 || errno == EEXIST);
    }
    return folder;
}

static void read_index(const uint8_t *data, size_t size)
{
    static char *folder;
    static int file;
    g_autoptr(GPtrArray) sources = NULL;
    g_autoptr(GError) error = NULL;

    if (!folder) {
        file = memfd_create("index", 0);
        folder = make_folder(file);
    }
    g_assert_no_errno(ftruncate(file, (off_t)size));
    g_assert_cmpint(pwrite(file, data, size, 0), ==, size);
    sources = snapshot_read(folder, &error);
    g_assert_true(!sources != !error);
}

static unsigned measure(const uint8_t *code, size_t size,
                        G_GNUC_UNUSED unsigned code_bits)
{
    return size ? code[0] % 16 : 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_malloc0(size + 2);
    g_autoptr(Match) match = NULL;
    g_auto(GStrv) lines = NULL;
    uint32_t opcode;
    Step step;

    read_index(data, size);
    memcpy(text, data, size);
    match = match_new(fmemopen(text, strlen(text) + 1, "r"), measure);
    lines = g_strsplit(text + strlen(text) + 1, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (step_parse(*line, &step) && !match_step(match, &step)) {
            return 0;
        }
        match_read_code(match, step.address, &opcode, sizeof(opcode));
    }
    match_step(match, &(Step){.kind = STEP_END});
    return 0;
}
