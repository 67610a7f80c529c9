/*
 * Runs a workload between the system calls that start and stop its events, and
 * the workloads that need Linux.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <asm/unistd.h>

#include "guest-tests/x86/loops.inc"

#define IOC_ENABLE 0x2400
#define IOC_DISABLE 0x2401
#define IOC_GROUP 1
#define USER_32 0x23
#define USER_DATA 0x2b
#define USER_64 0x33
#define MADV_DONTNEED 4
#define CONTEXT_RIP 168

.macro IOCTL request
    mov $__NR_ioctl, %eax
    mov leader, %edi
    mov $\request, %esi
    mov $IOC_GROUP, %edx
    syscall
.endm

/* measure.h says what this retires while the events are on. */
    .globl measure
measure:
    push %rbx
    push %rbp
    mov %rsp, saved_stack
    mov $low_stack, %esp
    mov %edi, leader
    mov %rsi, %rbx
    mov %edx, %ebp
    mov $USER_DATA, %eax
    mov %eax, %ds
    mov %eax, %es
    movzbl %cl, %ecx
    mov entries(, %rcx, 8), %rax
    mov %rax, entry
    IOCTL IOC_ENABLE
    lcall *entry
    IOCTL IOC_DISABLE
    mov saved_stack, %rsp
    pop %rbp
    pop %rbx
    ret

measure_call:
    call *%rbx
    lretl
    .code32
measure_call_32:
    call *%ebx
    lretl
    .code64

/* Skips the two bytes that faulted. With sigreturn it is four instructions. */
    .globl skip_handler, return_from_signal
skip_handler:
    addq $2, CONTEXT_RIP(%rdx)
    ret
return_from_signal:
    mov $__NR_rt_sigreturn, %eax
    syscall

BEGIN syscalls
    mov $__NR_getppid, %eax
    syscall
END

BEGIN syscalls, 32
    mov $64, %eax               /* getppid */
    int $0x80
END

.macro SIGNALS bits, ax
BEGIN signals, \bits
    xor %ecx, %ecx
    div %ecx
    ud2
END
.endm

BOTH_WIDTHS SIGNALS

/* The store faults on its first page, and the string on its second. */
BEGIN page_faults
    mov $__NR_madvise, %eax
    mov $scratch, %edi
    mov $8192, %esi
    mov $MADV_DONTNEED, %edx
    syscall
    incl scratch
    mov $8000, %ecx
    rep stosb
END

/* Moves to the other of two CPUs. */
BEGIN migrations
    xorb $3, cpu_mask
    mov $__NR_sched_setaffinity, %eax
    xor %edi, %edi
    mov $8, %esi
    mov $cpu_mask, %edx
    syscall
END

BEGIN strides
    imul $256, %ebp, %eax
    lfence /* so that misses do not overlap */
    clflush scratch(%rax)
    mov scratch(%rax), %ecx
    mov %ecx, scratch + 8(%rax)
END

    .data
entries:
    .long measure_call, USER_64, measure_call_32, USER_32
cpu_mask:
    .quad 1

    .bss
    .balign 16
    .skip 65536
low_stack:
saved_stack:
    .skip 8
entry:
    .skip 8
leader:
    .skip 4
