/*
 * Writing for the recorders, whose callers cannot stop for an error.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "trace-truth/record/output.h"

#include <errno.h>
#include <inttypes.h>

bool truth_make_folder(const char *folder, GError **error)
{
    if (g_mkdir_with_parents(folder, 0777)) {
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno),
                    "cannot create %s: %s", folder, g_strerror(errno));
        return false;
    }
    return true;
}

void truth_output_init(Output *output, const char *folder, const char *name,
                       const char *suffix)
{
    output->path = g_strconcat(folder, "/", name, suffix, NULL);
    output->file = fopen(output->path, "we");
    output->error = output->file ? 0 : errno;
}

void truth_output_write(Output *output, const void *data, size_t size)
{
    if (!output->error && fwrite(data, 1, size, output->file) != size) {
        output->error = errno;
    }
}

void truth_output_print(Output *output, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    if (!output->error && vfprintf(output->file, format, args) < 0) {
        output->error = errno;
    }
    va_end(args);
}

void truth_output_range(Output *output, uint64_t start, uint64_t end,
                        bool traced)
{
    if (start != end) {
        truth_output_print(output, "%srange %" PRIx64 " %" PRIx64 "\n",
                           traced ? "" : "untraced ", start, end);
    }
}

void truth_output_exception(Output *output, unsigned type, uint64_t address,
                            bool traced)
{
    truth_output_print(output, "%sexception %x %" PRIx64 "\n",
                       traced ? "" : "untraced ", type, address);
}

void truth_output_close(Output *output, GError **error)
{
    if (output->file && fclose(output->file) && !output->error) {
        output->error = errno;
    }
    if (output->error && !*error) {
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(output->error),
                    "cannot write %s: %s", output->path,
                    g_strerror(output->error));
    }
    g_free(output->path);
}
