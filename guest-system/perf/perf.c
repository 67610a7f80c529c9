/*
 * The guest's `perf` command, which starts the real one.
 *
 * perf takes a pipe on its standard output or input for a wish to stream its
 * data there, but the launcher's streams are always pipes. So the real perf
 * gets perf-streams.so, which hides that from it and from it alone. That
 * library also serves recording.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "guest-system/init/protocol.h"
#include "guest-system/perf/perf-streams.h"

#define REAL_PERF "/opt/perfboard/perf/bin/perf"
#define STATIC_WRAPPER "/opt/perfboard/tests/perf-static"
#define PYTHON_LIBRARY "/usr/lib/python3.13/os.py"
#define STATUS_CANNOT_RUN 126

static bool is_dynamic(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    Elf64_Ehdr file = {0};
    Elf64_Phdr segment;
    bool found = false;

    if (read(fd, &file, sizeof(file)) < 0) {
        err(STATUS_CANNOT_RUN, "%s", path);
    }
    for (size_t i = 0; i < file.e_phnum && !found; i++) {
        found = pread(fd, &segment, sizeof(segment),
                      (off_t)(file.e_phoff + i * sizeof(segment))) > 0 &&
                segment.p_type == PT_INTERP;
    }
    return found;
}

/*
 * Only `perf probe` is told of the vmlinux. The other tools would take the
 * kernel's code from it, which is not the code that ran once Linux has patched
 * itself. A -k of the user's comes later, and wins.
 */
static char **with_vmlinux(int argc, char **argv)
{
    char **longer;

    if (argc < 2 || strcmp(argv[1], "probe") != 0 ||
        access(GUEST_VMLINUX, R_OK) < 0 ||
        !(longer = calloc(argc + 2, sizeof(*argv)))) {
        return argv;
    }
    longer[1] = argv[1];
    longer[2] = "--vmlinux=" GUEST_VMLINUX;
    memcpy(longer + 3, argv + 2, (argc - 2) * sizeof(*argv));
    return longer;
}

/* perf's Python is our Debian's, whose library another root tree may lack. */
static void find_python(const char *tool)
{
    if (tool && strcmp(tool, "script") == 0 &&
        access(PYTHON_LIBRARY, R_OK) < 0) {
        setenv("PYTHONHOME", "/opt/perfboard/debian/usr", true);
    }
}

int main(int argc, char **argv)
{
    const char *program = STATIC_WRAPPER, *users = getenv("LD_PRELOAD");
    char *preload;

    if (is_dynamic(REAL_PERF) &&
        asprintf(&preload, PERF_STREAMS "%s%s", users ? ":" : "",
                 users ? users : "") > 0) {
        setenv("LD_PRELOAD", preload, true);
        program = REAL_PERF;
    }
    find_python(argv[1]);
    argv = with_vmlinux(argc, argv);
    /* perf would put a folder in this name before ours in the PATH. */
    argv[0] = "perf";
    execv(program, argv);
    err(STATUS_CANNOT_RUN, "%s", program);
}
