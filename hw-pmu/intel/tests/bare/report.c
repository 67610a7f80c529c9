/*
 * The selftest harness without an operating system: TEST, the CHECK macros and
 * note(), whose formats are limited to %s, %d, %ld, %#x and %#lx.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/tests/bare/report.h"

#include <stdarg.h>

#include "hw-pmu/intel/tests/bare/machine.h"

#define DEBUG_CONSOLE 0xe9
#define PCI_ADDRESS 0xcf8
#define PCI_DATA 0xcfc
#define LPC_BRIDGE 0x8000f800
#define POWER_PORTS 0x600

extern void (*const constructors[])(void), (*const constructors_end[])(void);

static Test *tests[64];
static int test_count;
static void *failure[5];

static void out(uint16_t port, char value)
{
    asm volatile("out %0, %1" ::"a"(value), "d"(port));
}

static void out_word(uint16_t port, uint32_t value)
{
    asm volatile("out %0, %1" ::"a"(value), "d"(port));
}

/* Map the chipset's ACPI ports, enable them, and enter sleep state 0. */
__attribute__((noreturn)) static void power_off(void)
{
    out_word(PCI_ADDRESS, LPC_BRIDGE + 0x40);
    out_word(PCI_DATA, POWER_PORTS | 1);
    out_word(PCI_ADDRESS, LPC_BRIDGE + 0x44);
    out_word(PCI_DATA, 0x80);
    for (;;) {
        asm volatile("outw %w0, %w1" ::"a"(0x2000), "d"(POWER_PORTS + 4));
    }
}

static void print_text(const char *text)
{
    while (*text) {
        out(DEBUG_CONSOLE, *text++);
    }
}

static void print_number(uint64_t number, unsigned base)
{
    char digits[24] = "", *first = &digits[sizeof(digits) - 1];

    do {
        *--first = "0123456789abcdef"[number % base];
        number /= base;
    } while (number);
    print_text(first);
}

static void print_line(const char *format, va_list args)
{
    for (; *format; format++) {
        bool is_long = false;
        int64_t number;

        if (*format != '%') {
            out(DEBUG_CONSOLE, *format);
            continue;
        }
        while (*++format == '#' || *format == 'l') {
            is_long |= *format == 'l';
        }
        if (*format == 's') {
            print_text(va_arg(args, const char *));
            continue;
        }
        number = is_long ? va_arg(args, long) : va_arg(args, int);
        if (*format == 'x') {
            print_text("0x");
            print_number(number, 16);
        } else {
            print_text(number < 0 ? "-" : "");
            print_number(number < 0 ? -(uint64_t)number : (uint64_t)number, 10);
        }
    }
    print_text("\n");
}

void note(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    print_text("# ");
    print_line(format, args);
    va_end(args);
}

void fail_at(const char *file, int line, const char *format, ...)
{
    va_list args;

    note("%s:%d:", file, line);
    va_start(args, format);
    print_text("#   ");
    print_line(format, args);
    va_end(args);
    __builtin_longjmp(failure, 1);
}

void check_range(const char *file, int line, const char *what, int64_t value,
                 int64_t low, int64_t high)
{
    if (value < low || value > high) {
        fail_at(file, line, "%s is %ld (%#lx), expected %ld (%#lx) to %ld",
                what, value, value, low, low, high);
    }
}

void harness_register(Test *test)
{
    tests[test_count++] = test;
}

__attribute__((noinline)) static bool passes(const Test *test)
{
    if (__builtin_setjmp(failure)) {
        return false;
    }
    pmu_clear();
    test->run();
    return true;
}

void run_tests_and_exit(void)
{
    for (int i = 0; &constructors[i] != constructors_end; i++) {
        constructors[i]();
    }
    print_text("1..");
    print_number(test_count, 10);
    print_text("\n");
    for (int i = 0; i < test_count; i++) {
        print_text(passes(tests[i]) ? "ok - " : "not ok - ");
        print_text(tests[i]->name);
        print_text("\n");
    }
    power_off();
}
