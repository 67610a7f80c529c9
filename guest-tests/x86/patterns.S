/*
 * The loops of patterns.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define SPRAWL_LINES 1024

.macro FUNCTION name
    .balign 64
    .globl \name
    .type \name, @function
\name:
.endm

/* Loop to label 1 while the count in @passes lasts. */
.macro REPEAT name, passes=%rdi
    dec \passes
    jnz 1b
    ret
    .size \name, . - \name
.endm

/* Steps a linear congruential generator, and leaves its top bit in RCX. */
.macro RANDOM_BIT
    imul $1664525, %eax
    add $1013904223, %eax
    mov %eax, %ecx
    shr $31, %ecx
.endm

/* A predictor would learn a part of any sequence that came again. */
.macro NEW_SEED
    incl seed(%rip)
    mov seed(%rip), %eax
.endm

.macro LOWEST_BIT
    mov %edi, %ecx
    and $1, %ecx
.endm

.macro BRANCHES name, bit
FUNCTION \name
    NEW_SEED
1:  \bit
    jz 2f
    nop
2:  REPEAT \name
.endm

.macro JUMPS name, bit
FUNCTION \name
    NEW_SEED
    lea 2f(%rip), %rdx
1:  \bit
    add %rdx, %rcx
    jmp *%rcx
2:  nop
    REPEAT \name
.endm

    .lcomm seed, 4

    .text
BRANCHES toss_coins, RANDOM_BIT
BRANCHES alternate, LOWEST_BIT
JUMPS jump_at_random, RANDOM_BIT
JUMPS jump_in_turn, LOWEST_BIT

FUNCTION run_nops
1:  .fill 98, 1, 0x90
    REPEAT run_nops

FUNCTION recurse
1:  mov %rsi, %rcx
    call 2f
    REPEAT recurse
2:  dec %rcx
    jz 3f
    call 2b
3:  ret

FUNCTION add_in_turn
1:  .rept 8
    addsd %xmm1, %xmm0
    .endr
    REPEAT add_in_turn

FUNCTION divide
1:  xor %edx, %edx
    div %rdi
    REPEAT divide

FUNCTION sprawl
1:  .rept SPRAWL_LINES
    jmp . + 128
    .skip 126, 0xcc
    .endr
    REPEAT sprawl

FUNCTION huddle
1:  .rept SPRAWL_LINES
    jmp . + 2
    .endr
    REPEAT huddle

FUNCTION chase
    mov %rdi, %rax
1:  mov (%rax), %rax
    REPEAT chase, %rsi

FUNCTION scan
1:  mov (%rdi), %rax
    add %rdx, %rdi
    REPEAT scan, %rsi

FUNCTION fill
1:  mov %rsi, (%rdi)
    add %rdx, %rdi
    REPEAT fill, %rsi

    .section .note.GNU-stack, "", @progbits
