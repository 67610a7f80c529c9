/*
 * A real-mode ROM for probe-test.c, which knows the offset of each branch.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define RESULTS 0x500
#define LEAF_PERFMON 0xa

    .code16
    .org 0xf000
    .globl _start
_start:
    xor %ax, %ax
    jz 1f                           /* 0xf002 */
    hlt
1:  jnz .                           /* 0xf005 */
    mov $0x7000, %sp
    call leaf                       /* 0xf00a */
    mov $leaf, %bx
    call *%bx                       /* 0xf010 */
    ljmp $0xf000, $1f
1:  mov $200, %cx                   /* 0xf017 */
    loop .

    mov $LEAF_PERFMON, %eax
    cpuid
    mov %eax, RESULTS + 4
    movl $1, RESULTS
    hlt

    .org 0xf100
leaf:
    ret

    .org 0xfff0
    jmp _start
    .org 0x10000

    .section .note.GNU-stack, "", @progbits
