/*
 * For host tests: run the launcher as a user would, and see what came of it.
 * Link with Meson's `drive`, and give the test `env: test_env`.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TESTS_DRIVE_H
#define TESTS_DRIVE_H

#include <gio/gio.h>
#include <stdbool.h>

typedef struct Ran {
    int status; /* as a shell gives it */
    char *out, *err;
    gsize out_size;
} Ran;

void ran_free(Ran *ran);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ran, ran_free)

/*
 * Call this in place of g_test_init(). The current folder becomes an empty
 * one, which is removed at exit.
 */
void drive_init(int *argc, char ***argv);

/* The path of a file in the build folder. */
char *built(const char *name);

/* Start @argv with all three streams on pipes; then feed it and wait. */
GSubprocess *drive_start(const char *const *argv);
Ran *drive_finish(GSubprocess *process, GBytes *input);

/* Run any program, or the launcher, with no input. */
#define DRIVE(...) \
    drive_finish(drive_start((const char *[]){__VA_ARGS__, NULL}), NULL)
#define PERFBOARD(...) DRIVE(launcher_path(), __VA_ARGS__)
const char *launcher_path(void);

/* These show all that was printed if they fail. */
#define ASSERT_STATUS(ran, expected) ran_assert_status(G_STRLOC, ran, expected)
#define ASSERT_MATCH(text, pattern) ran_assert_match(G_STRLOC, text, pattern)
void ran_assert_status(const char *where, const Ran *ran, int expected);
void ran_assert_match(const char *where, const char *text, const char *pattern);

/* Run a bash script with the build folder first in the PATH. It must succeed.
 */
#define SCRIPT(...) drive_script(G_STRLOC, (const char *[]){__VA_ARGS__, NULL})
Ran *drive_script(const char *where, const char *const *text_and_arguments);

void write_file(const char *path, const char *text);
char *read_file(const char *path);

/* The text of a file of the checkout. */
char *source_file(const char *name);

/* For tests of the launcher itself: the board that boots fastest. */
#define QUICK_BOARD "--board", "coresight", "--cpus", "1"
#define RUN(...) PERFBOARD("run", QUICK_BOARD, __VA_ARGS__)
#define START(...)                                                    \
    drive_start((const char *[]){launcher_path(), "run", QUICK_BOARD, \
                                 __VA_ARGS__, NULL})

/* The QEMU that a running launcher has started. */
pid_t launcher_qemu(GSubprocess *launcher);

/* Read a stream until @text has come, and return all of it. Silence fails. */
char *read_until(GInputStream *stream, const char *text);

#endif
