/*
 * The loops of loops.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <asm/unistd.h>

#define IOC_ENABLE 0x2400
#define IOC_DISABLE 0x2401
#define IOC_FLAG_GROUP 1
#define SIGILL 4
#define SA_SIGINFO_RESTORER 0x04000004
#define UCONTEXT_PC 440

    .arch armv8.2-a

.macro begin name
    .balign 64
    .globl \name
    .type \name, %function
\name:
.endm

.macro end name
    ret
    .size \name, . - \name
.endm

/* The end of a loop that starts at the label 1. */
.macro repeat name
    subs x0, x0, #1
    b.ne 1b
end \name
.endm

.macro ioctl request
    mov x0, x19
    mov x1, #\request
    mov x2, #IOC_FLAG_GROUP
    mov x8, #__NR_ioctl
    svc #0
.endm

    .text
begin run_enabled
    stp x19, x30, [sp, #-16]!
    mov x19, x0
    mov x9, x1
    mov x10, x2
    ioctl IOC_ENABLE
    mov x0, x10
    mov x1, x3
    blr x9
    ioctl IOC_DISABLE
    ldp x19, x30, [sp], #16
end run_enabled

    .balign 64
    .globl loops_start
loops_start:
    nop

begin three_to_one
1:  tst x0, #3
    b.ne 2f
    nop
2:
repeat three_to_one

.irp copy, 0, 1, 2, 3
begin spin\copy
1:  subs x0, x0, #1
    b.eq 2f
    b 1b
2:
end spin\copy
.endr

begin call_leaves
    mov x9, x30
    adr x10, .Lsecond_leaf
1:  bl first_leaf
    blr x10
    subs x0, x0, #1
    b.ne 1b
    mov x30, x9
end call_leaves

begin first_leaf
    nop
    nop
end first_leaf

begin second_leaf
.Lsecond_leaf:
    nop
    nop
end second_leaf

begin access_memory
1:  ldr x2, [x1]
    ldp q0, q1, [x1]
    ld1 {v0.16b, v1.16b, v2.16b}, [x1]
    str x2, [x1]
    stp x2, x2, [x1]
    ldadd x2, x3, [x1]
    ldxr x2, [x1]
    stxr w3, x2, [x1]
    dc zva, x1
repeat access_memory

begin store_pages
1:  str x0, [x1]
    add x1, x1, #4096
repeat store_pages

begin load_pages
1:  ldr x2, [x1]
    add x1, x1, #4096
repeat load_pages

begin call_kernel
    mov x10, x0
1:  mov x8, #__NR_sched_yield
    svc #0
    subs x10, x10, #1
    b.ne 1b
end call_kernel

begin run_undefined
1:  udf #0
repeat run_undefined

begin jump_by_register
    adr x9, 2f
1:  br x9
    nop
2:
repeat jump_by_register

begin divide
1:  udiv x2, x0, x0
repeat divide

begin toss_coins
    ldr x3, =6364136223846793005
    mov x2, #1
1:  madd x2, x2, x3, x3
    tbz x2, #63, 2f
    nop
2:
repeat toss_coins
    .ltorg

    .globl loops_end
loops_end:

step_over:
    ldr x3, [x2, #UCONTEXT_PC]
    add x3, x3, #4
    str x3, [x2, #UCONTEXT_PC]
    ret
return_from_signal:
    mov x8, #__NR_rt_sigreturn
    svc #0

begin skip_undefined
    adr x0, step_over
    ldr x1, =SA_SIGINFO_RESTORER
    adr x2, return_from_signal
    stp x2, xzr, [sp, #-16]!
    stp x0, x1, [sp, #-16]!
    mov x0, #SIGILL
    mov x1, sp
    mov x2, #0
    mov x3, #8
    mov x8, #__NR_rt_sigaction
    svc #0
    add sp, sp, #32
end skip_undefined

    .section .note.GNU-stack, "", %progbits
