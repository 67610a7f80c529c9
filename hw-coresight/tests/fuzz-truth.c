/*
 * A libFuzzer target: any text as a truth file and, after a NUL, as a listing.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>

#include "hw-coresight/tests/fuzz-input.h"
#include "hw-coresight/truth/match.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_malloc0(size + 2);
    g_autoptr(Match) match = NULL;
    g_auto(GStrv) lines = NULL;
    uint32_t opcode;
    Step step;

    memcpy(text, data, size);
    match = match_new(fmemopen(text, strlen(text) + 1, "r"));
    lines = g_strsplit(text + strlen(text) + 1, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (step_parse(*line, &step) && !match_step(match, &step)) {
            return 0;
        }
        match_read_opcode(match, step.address, &opcode);
    }
    match_step(match, &(Step){.kind = STEP_END});
    return 0;
}
