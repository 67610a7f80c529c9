/*
 * The loops of guest-tests/lib/patterns.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define SPRAWL_LINES 1024

.macro jumps name, stride
    .balign 64
    .globl \name
    .type \name, %function
\name:
    .rept SPRAWL_LINES
    b . + \stride
    .fill \stride / 4 - 1, 4, 0
    .endr
    subs x0, x0, #1
    b.ne \name
    ret
    .size \name, . - \name
.endm

    .text
jumps sprawl, 128
jumps huddle, 4

    .balign 64
    .globl chase
    .type chase, %function
chase:
    ldr x0, [x0]
    subs x1, x1, #1
    b.ne chase
    ret
    .size chase, . - chase

    .section .note.GNU-stack, "", %progbits
