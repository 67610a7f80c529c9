/*
 * In these programs EAX is random, and ECX, EDX and EDI are scratch. No branch
 * leads to itself, which the oracle's plugin would take for a retry.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/x86/random-code.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

#define PIECES 30
#define USER_32 0x23
#define GETPPID_32 64

#define EMIT(bytes) emit(bytes, sizeof(bytes) - 1)

static uint8_t *cursor, *data, *recursion;

/* For each width, the functions so far. A function calls only earlier ones. */
static uint8_t *entries[2][RANDOM_FUNCTIONS];

static uint32_t below(uint32_t limit)
{
    return random() % limit;
}

static void emit(const void *bytes, size_t size)
{
    cursor = mempcpy(cursor, bytes, size);
}

static uint8_t *emit_32(uint32_t value)
{
    emit(&value, sizeof(value));
    return cursor;
}

static void emit_address(const uint8_t *address)
{
    emit_32((uintptr_t)address);
}

static void emit_offset(const uint8_t *target)
{
    emit_32(target - (cursor + sizeof(uint32_t)));
}

/* Fill in the four bytes before @end. */
static void patch(uint8_t *end, uint32_t value)
{
    memcpy(end - sizeof(value), &value, sizeof(value));
}

static void emit_plain(uint32_t count)
{
    for (; count > 0; count--) {
        if (below(2)) {
            EMIT("\x69\xc0\x6d\x4e\xc6\x41\xff\xc0"); /* imul, inc %eax */
        } else {
            EMIT("\x90");
        }
    }
}

static void emit_skip(void)
{
    uint32_t choice = below(12);
    uint8_t *field;

    EMIT("\x69\xc0\x6d\x4e\xc6\x41\x05\x39\x30\0\0\x3d"); /* imul, add, cmp */
    emit_32(random() * 2);
    if (choice == 0) {
        EMIT("\xba"); /* mov $target, %edx */
        field = emit_32(0);
        EMIT("\xff\xe2"); /* jmp *%edx */
    } else if (choice == 1) {
        EMIT("\xe9"); /* jmp */
        field = emit_32(0);
    } else {
        emit((uint8_t[]){0x0f, 0x80 + below(16)}, 2); /* jcc */
        field = emit_32(0);
    }
    emit_plain(below(6));
    patch(field, (uintptr_t)cursor - (choice ? (uintptr_t)field : 0));
}

static void emit_loop(void)
{
    uint8_t *top;

    EMIT("\xb9"); /* mov $rounds, %ecx */
    top = emit_32(1 + below(100));
    emit_plain(1);
    for (uint32_t i = below(3); i > 0; i--) {
        emit_skip();
    }
    if (cursor - top < 100 && below(2)) {
        emit((uint8_t[]){0xe2, top - (cursor + 2)}, 2); /* loop */
    } else {
        EMIT("\xff\xc9\x0f\x85"); /* dec %ecx; jnz */
        emit_offset(top);
    }
}

static void emit_call(const uint8_t *target)
{
    if (below(2)) {
        EMIT("\xe8");
        emit_offset(target);
    } else {
        EMIT("\xba");
        emit_address(target);
        EMIT("\xff\xd2"); /* call *%edx */
    }
}

/* A jump leads over the far pointer, and over the 32-bit code that it names. */
static void emit_far_call(const uint8_t *target)
{
    uint8_t *pointer;

    EMIT("\xeb\x0c");
    pointer = cursor;
    emit_address(pointer + 6);
    emit((uint16_t[]){USER_32}, 2);
    EMIT("\xe8");
    emit_offset(target);
    EMIT("\xcb\xff\x1c\x25"); /* lret; lcall * */
    emit_address(pointer);
}

/* Calls and returns that a stack of return addresses has trouble with. */
static void emit_unmatched(void)
{
    switch (below(3)) {
    case 0:
        EMIT("\xe8\0\0\0\0\x5a"); /* call the next; pop %edx */
        break;
    case 1:
        EMIT("\x68"); /* push the address after the ret */
        emit_address(cursor + 5);
        EMIT("\xc3");
        break;
    default:
        EMIT("\xb9");
        emit_32(1 + below(150));
        emit_call(recursion);
    }
}

static void emit_exception(bool is_32_bit)
{
    static const char *const faults[] = {
        "\x0f\x0b",         /* ud2 */
        "\x31\xc9\xf7\xf1", /* divide by 0 */
        "\x31\xd2\x8b\x12", /* load from 0 */
        "\xcd\x21",         /* int, through a closed gate */
        "\xcc",             /* int3 */
        "\xf1",             /* int1 */
    };
    const char *fault = faults[below(6)];

    if (below(2)) {
        emit(fault, strlen(fault));
        return;
    }
    EMIT("\x50\xb8"); /* push %eax; mov $number, %eax */
    emit_32(is_32_bit ? GETPPID_32 : below(2) ? SYS_getppid : SYS_sched_yield);
    emit(is_32_bit ? "\xcd\x80\x58" : "\x0f\x05\x58", 3); /* and pop */
}

static void emit_piece(int function, bool is_32_bit)
{
    uint32_t choice = below(100);

    if (choice < 42) {
        emit_skip();
    } else if (choice < 70) {
        emit_loop();
    } else if (choice < 80) {
        emit_plain(below(below(20) ? 8 : 600));
    } else if (choice < 84) {
        EMIT("\xbf"); /* mov $address, %edi; mov $size, %ecx; rep stosb */
        emit_address(data + below(RANDOM_DATA_SIZE / 2));
        EMIT("\xb9");
        emit_32(below(6000));
        EMIT("\xf3\xaa");
    } else if (choice < 91) {
        emit_unmatched();
    } else if (choice < 94) {
        emit_exception(is_32_bit);
    } else if (choice < 98 && function > 0) {
        emit_call(entries[is_32_bit][below(function)]);
    } else if (!is_32_bit) {
        emit_far_call(entries[true][below(function + 1)]);
    }
}

static void emit_function(int function, bool is_32_bit)
{
    entries[is_32_bit][function] = cursor;
    for (int piece = 0; piece < PIECES; piece++) {
        emit_piece(function, is_32_bit);
    }
    EMIT("\xc3");
}

void random_code_generate(RandomCode *program)
{
    recursion = cursor = program->start;
    data = program->data;
    EMIT("\xff\xc9\x74\x05\xe8\xf7\xff\xff\xff\x90\xc3"); /* %ecx calls deep */
    for (int function = 0; function < RANDOM_FUNCTIONS; function++) {
        emit_function(function, true);
        program->functions[function] = (RandomFunction *)cursor;
        EMIT("\x89\xf8"); /* mov %edi, %eax */
        emit_function(function, false);
    }
    program->size = cursor - program->start;
}
