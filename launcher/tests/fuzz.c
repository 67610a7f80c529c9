/*
 * libFuzzer target for all that the launcher parses: the user's board files,
 * catalogues, kernel images and modules, and the frames and text of a guest
 * whose kernel may be broken. Each input goes to each parser.
 *
 * The build renames exit() to refuse(), which ends only the parser's thread.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fcntl.h>
#include <glib/gstdio.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "launcher/suite/catalogue.h"
#include "launcher/cli/message.h"
#include "launcher/session/outcome.h"
#include "launcher/session/port.h"
#include "tests/fuzz-input.h"

#define MODULE "kernel/9p.ko"

int LLVMFuzzerInitialize(int *argc, char ***argv);

static int file;
static char *path, *folder;
static Machine machine;

G_GNUC_NORETURN void refuse(int status);

void refuse(int status)
{
    g_assert_cmpint(status, ==, STATUS_FAILED);
    pthread_exit(NULL);
}

static void *parse_board(G_GNUC_UNUSED void *input)
{
    Board *board = board_load(path);

    g_assert_cmpuint(board_cpus(board) - 1, <, MAX_CPUS);
    g_assert_cmpuint(board_memory_mib(board_copy(board)), ==,
                     board_memory_mib(board));
    return NULL;
}

static void *parse_catalogue(G_GNUC_UNUSED void *input)
{
    const GPtrArray *tests = catalogue_load(path);

    for (guint i = 0; i < tests->len; i++) {
        g_assert_nonnull(((const Test *)tests->pdata[i])->argv[0]);
    }
    return NULL;
}

static void *parse_kernel(G_GNUC_UNUSED void *input)
{
    g_assert_nonnull(kernel_arch(path));
    return NULL;
}

static void *parse_module(G_GNUC_UNUSED void *input)
{
    const Modules *modules = modules_load(folder);

    g_assert_null(strchr(modules->release, '/'));
    /* It may be a mapping, of which a process can have only so many. */
    g_bytes_unref(((Module *)modules->order->pdata[0])->contents);
    return NULL;
}

static void *parse_frames(void *input)
{
    const GString *bytes = input;
    FrameHeader header;
    size_t taken = 0;
    Port port;

    port_init(&port);
    g_byte_array_append(port.in, (const guint8 *)bytes->str, bytes->len);
    while (port_peek(&port, &header)) {
        taken += sizeof(header) + header.size;
        port_pop(&port);
    }
    g_assert_cmpuint(taken + port.in->len, ==, bytes->len);
    port_clear(&port);
    return NULL;
}

/* The input's length chooses how the run ended. */
static void *parse_logs(void *input)
{
    const GString *bytes = input;
    g_autoptr(GString) console = g_string_new(bytes->str);
    g_autoptr(GString) log = g_string_new(bytes->str);
    g_autoptr(Outcome) outcome = outcome_new();
    QemuProcess qemu = {.console.text = console, .log.text = log};

    outcome->command = g_strdup(bytes->str);
    outcome->booted = bytes->len & 1;
    qemu.status = bytes->len & 2 ? 1 << 8 : 0;
    outcome->ending = bytes->len / 4 % ENDING_INTERRUPTED;
    g_string_append_len(outcome->kernel_log, bytes->str, (gssize)bytes->len);
    outcome_judge(outcome, &machine, &qemu);
    g_assert_true(outcome->ending == ENDING_EXITED || outcome->status);
    return NULL;
}

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv)
{
    static const Options options;
    g_autofree char *module = NULL, *parent = NULL;

    file = memfd_create("input", 0);
    path = g_strdup_printf("/proc/self/fd/%d", file);
    /* The link means the same to every process, so runs can share it. */
    folder = g_strdup_printf("%s/fuzz-modules/%d", g_getenv("PERFBOARD_BUILD"),
                             file);
    module = g_build_filename(folder, MODULE, NULL);
    parent = g_path_get_dirname(module);
    g_assert_no_errno(g_mkdir_with_parents(parent, 0755));
    g_assert_true(symlink(path, module) == 0 || errno == EEXIST);
    machine =
        (Machine){.options = &options,
                  .board = board_load("icelake"),
                  .event_names = "0xa3 0x1 0 cycle_activity.cycles_l2_miss\n"};
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static void *(*const parsers[])(void *) = {
        parse_board,  parse_catalogue, parse_kernel,
        parse_module, parse_frames,    parse_logs,
    };
    g_autoptr(GString) input =
        g_string_new_len((const char *)data, (gssize)size);

    g_assert_no_errno(ftruncate(file, (off_t)size));
    g_assert_cmpint(pwrite(file, data, size, 0), ==, size);
    for (size_t i = 0; i < G_N_ELEMENTS(parsers); i++) {
        pthread_t thread;

        g_assert_cmpint(pthread_create(&thread, NULL, parsers[i], input), ==,
                        0);
        pthread_join(thread, NULL);
    }
    return 0;
}
