/*
 * The selftest harness: each test runs in a child process and reports in KTAP.
 * A program runs all of its tests, or those named in its arguments.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_LIB_HARNESS_H
#define GUEST_TESTS_LIB_HARNESS_H

#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "guest-tests/lib/system.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

typedef struct Test {
    const char *name;
    void (*run)(void);
    struct Test *next;
} Test;

void harness_register(Test *test);

/*
 * Define a test. @keys is its entry in the catalogue that `perfboard test`
 * reads: a string of "key=value\n" lines, which docs/testing.md lists. The
 * build collects the entries from the program's .catalogue section.
 */
#define TEST(name, keys)                                                    \
    static const char entry_##name[]                                        \
        __attribute__((section(".catalogue"), used)) =                      \
            "[" PROGRAM "/" #name "]\ncommand=" PROGRAM " " #name "\n" keys \
            "\n";                                                           \
    static void test_##name(void);                                          \
    __attribute__((constructor)) static void register_##name(void)          \
    {                                                                       \
        static Test test = {#name, test_##name, NULL};                      \
        harness_register(&test);                                            \
    }                                                                       \
    static void test_##name(void)

/* Print a diagnostic line. */
__attribute__((format(printf, 1, 2))) void note(const char *format, ...);

/* End the test as failed. This may be called on any of its threads. */
__attribute__((noreturn, format(printf, 3, 4))) void
fail_at(const char *file, int line, const char *format, ...);

#define FAIL(...) fail_at(__FILE_NAME__, __LINE__, __VA_ARGS__)

/* Fail, with a printf message, unless @condition holds. */
#define CHECK(condition, ...)  \
    do {                       \
        if (!(condition)) {    \
            FAIL(__VA_ARGS__); \
        }                      \
    } while (0)

void check_range(const char *file, int line, const char *what, int64_t value,
                 int64_t low, int64_t high);
long check_call(const char *file, int line, const char *what, long result);

/* Fail unless low <= value <= high. */
#define CHECK_RANGE(value, low, high)                              \
    check_range(__FILE_NAME__, __LINE__, #value, (int64_t)(value), \
                (int64_t)(low), (int64_t)(high))

#define CHECK_EQ(value, expected)                                      \
    do {                                                               \
        int64_t expected_ = (int64_t)(expected);                       \
        check_range(__FILE_NAME__, __LINE__, #value, (int64_t)(value), \
                    expected_, expected_);                             \
    } while (0)

/* The result of a system call; fails with errno's text if it is negative. */
#define MUST(call) check_call(__FILE_NAME__, __LINE__, #call, (long)(call))

#endif
