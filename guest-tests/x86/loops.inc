/*
 * Macros for workloads of known length, which assemble as 64-bit and as 32-bit
 * code. A workload runs its body %ebp times, and may change every register but
 * the stack pointer. All addresses are below 4 GiB.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

.macro BEGIN name, bits=64
    .code\bits
    .balign 64
    .globl \name\()_\bits
\name\()_\bits:
1:
.endm

.macro END
    dec %ebp
    jnz 1b
    ret
    .code64
.endm

/* Expand the macro @body, which takes the width and the widest AX, twice. */
.macro BOTH_WIDTHS body
    \body 64, %rax
    \body 32, %eax
.endm

    .section .note.GNU-stack, "", @progbits
    .text
