/*
 * From reset to long mode, the interrupt handlers, and run().
 *
 * Tests count the instructions of run() and of the handlers that are written
 * here, so a change to one of those is a change to what they expect.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/tests/bare/machine.h"
#include "guest-tests/x86/loops.inc"

#define RAM 0x100000
#define ROM 0xfffe0000
#define ROM_SIZE 0x20000
#define LAZY_ENTRY (directory + 8 * (LAZY_PAGE >> 21))

    .section .reset, "ax"
    .code16
start16:
    lgdtl %cs:0xff00 + (rom_gdt - start16)
    mov $1, %eax
    mov %eax, %cr0
    ljmpl $KERNEL_32, $start32 + (ROM - RAM)
rom_gdt:
    .word gdt_end - gdt - 1
    .long gdt + (ROM - RAM)
    .org 0xf0
    jmp start16
    .org 0x100

    .text
    .code32
start32:
    mov $USER_DATA, %eax
    mov %eax, %ds
    mov %eax, %es
    mov $ROM, %esi
    mov $RAM, %edi
    mov $ROM_SIZE, %ecx
    rep movsb
    ljmp $KERNEL_32, $1f
1:  lgdt ram_gdt
    mov $0x320, %eax            /* PAE, user RDPMC, FXSAVE */
    mov %eax, %cr4
    mov $top_table, %eax
    mov %eax, %cr3
    mov $0xc0000080, %ecx       /* EFER: long mode */
    mov $0x100, %eax
    xor %edx, %edx
    wrmsr
    mov $0x80000001, %eax
    mov %eax, %cr0
    ljmp $KERNEL_64, $start64

    .code64
start64:
    mov $KERNEL_DATA, %eax
    mov %eax, %ss
    mov $main_stack, %esp
    mov $task_state, %eax
    mov %ax, gdt + TASK_STATE + 2
    shr $16, %eax
    mov %al, gdt + TASK_STATE + 4
    mov $TASK_STATE, %eax
    ltr %ax
    mov $0xff, %al              /* silence the legacy interrupt controller */
    out %al, $0x21
    call bare_main

    .globl run, run_call_64, run_call_32
run:
    .irp reg, rbx, rbp, r12, r13, r14, r15
    push %\reg
    .endr
    mov %rsp, saved_stack
    mov %rdi, %rbx
    mov %esi, %ebp
    movzwl %dx, %edx
    mov $KERNEL_DATA, %eax
    mov $USER_DATA, %esi
    test $3, %dl
    cmovnz %esi, %eax
    push %rax
    push $workload_stack
    push $0x202                 /* interrupts on */
    push %rdx
    mov $run_call_64, %eax
    mov $run_call_32, %esi
    lar %edx, %edx
    bt $21, %edx                /* is it a 64-bit segment? */
    cmovnc %esi, %eax
    push %rax
    mov %ecx, %eax
    mov %rcx, %rdx
    shr $32, %rdx
    mov $MSR_GLOBAL_CTRL, %ecx
    wrmsr
    iretq
run_call_64:
    call *%rbx
    int $VECTOR_LEAVE
    .code32
run_call_32:
    call *%ebx
    int $VECTOR_LEAVE
    .code64

    .globl handle_leave, handle_error, handle_fault, handle_page_fault
    .globl handle_unmap, handle_trap, handle_timer, handle_pmi
handle_leave:
    mov $MSR_GLOBAL_CTRL, %ecx
    xor %eax, %eax
    xor %edx, %edx
    wrmsr
    mov saved_stack, %rsp
    .irp reg, r15, r14, r13, r12, rbp, rbx
    pop %\reg
    .endr
    ret

handle_error:
    add $8, %rsp
handle_fault:
    addq $2, (%rsp)
    incq skipped
handle_trap:
    iretq

handle_page_fault:
    add $8, %rsp
    orb $1, LAZY_ENTRY
    iretq

handle_unmap:
    andb $~1, LAZY_ENTRY
    invlpg LAZY_PAGE
    iretq

handle_timer:
    movabs %eax, APIC + APIC_EOI
    iretq

handle_pmi:
    .irp reg, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
    push %\reg
    .endr
    mov 9 * 8(%rsp), %rdi
    call *on_pmi
    .irp reg, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
    pop %\reg
    .endr
    iretq

    .data
    .balign 4096
top_table:
    .quad gib_table + 7
    .balign 4096
gib_table:
    .quad directory + 7, directory + 3, 0, apic_directory + 7
    .balign 4096
directory:
    page = 0
    .rept 512
    .quad page << 21 | 0x87
    page = page + 1
    .endr
apic_directory:
    .skip 8 * (APIC >> 21 & 511)
    .quad APIC | 0x87
    .balign 4096

gdt:
    .quad 0
    .quad 0x00af9b000000ffff, 0x00cf9b000000ffff, 0x00cf93000000ffff
    .quad 0x00affb000000ffff, 0x00cffb000000ffff, 0x00cff3000000ffff
    .quad 0x0000890000000067, 0
gdt_end:
ram_gdt:
    .word gdt_end - gdt - 1
    .long gdt
task_state:
    .long 0
    .quad interrupt_stack
    .skip 92

    .bss
    .balign 16
    .irp stack, main_stack, interrupt_stack, workload_stack
    .skip 32768
\stack:
    .endr
saved_stack:
    .skip 8
