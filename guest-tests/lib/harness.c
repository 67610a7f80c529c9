/*
 * The selftest harness.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/lib/harness.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static Test *tests;
static Test **tests_end = &tests;

void harness_register(Test *test)
{
    *tests_end = test;
    tests_end = &test->next;
}

void note(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    printf("# ");
    vprintf(format, args);
    printf("\n");
    va_end(args);
}

void fail_at(const char *file, int line, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    printf("# %s:%d: ", file, line);
    vprintf(format, args);
    printf("\n");
    va_end(args);
    _exit(EXIT_FAILURE);
}

void check_range(const char *file, int line, const char *what, int64_t value,
                 int64_t low, int64_t high)
{
    if (low == high && value != low) {
        fail_at(file, line,
                "%s is %" PRId64 " (%#" PRIx64 "), expected %" PRId64
                " (%#" PRIx64 ")",
                what, value, value, low, low);
    }
    if (value < low || value > high) {
        fail_at(file, line,
                "%s is %" PRId64 ", expected %" PRId64 " to %" PRId64, what,
                value, low, high);
    }
}

long check_call(const char *file, int line, const char *what, long result)
{
    if (result < 0) {
        fail_at(file, line, "%s: %s", what, strerror(errno));
    }
    return result;
}

static bool passes(const Test *test)
{
    pid_t child = (pid_t)MUST(fork());
    int status;

    if (child == 0) {
        keep_to_p_cores();
        test->run();
        _exit(EXIT_SUCCESS);
    }
    MUST(waitpid(child, &status, 0));
    if (WIFSIGNALED(status)) {
        note("killed: %s", strsignal(WTERMSIG(status)));
    }
    return status == 0;
}

static bool is_chosen(const Test *test, char **names)
{
    bool chosen = !*names;

    for (; *names; names++) {
        chosen |= strcmp(*names, test->name) == 0;
    }
    return chosen;
}

int main(int argc, char **argv)
{
    int planned = 0, number = 0, failures = 0;

    setvbuf(stdout, NULL, _IOLBF, 0);
    for (const Test *test = tests; test; test = test->next) {
        planned += is_chosen(test, argv + 1);
    }
    if (argc > 1 && planned != argc - 1) {
        fprintf(stderr, "%s: no such test. The tests are:\n", argv[0]);
        for (const Test *test = tests; test; test = test->next) {
            fprintf(stderr, "  %s\n", test->name);
        }
        return EXIT_FAILURE;
    }

    printf("KTAP version 1\n1..%d\n", planned);
    for (const Test *test = tests; test; test = test->next) {
        if (is_chosen(test, argv + 1)) {
            bool ok = passes(test);

            printf("%s %d %s\n", ok ? "ok" : "not ok", ++number, test->name);
            failures += !ok;
        }
    }
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
