/*
 * Workloads that run both under Linux and on bare metal. loops.c says what
 * each one retires.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/x86/loops.inc"

.macro WORKLOADS bits, ax
BEGIN nops, \bits
    .rept 8
    nop
    .endr
END

BEGIN branches, \bits
    xor %eax, %eax
    jnz 1b
    jz 2f
7:  ret
2:  jmp 3f
    ud2
3:  call 7b
    mov $7b, %eax
    call *\ax
    mov $4f, %eax
    jmp *\ax
4:  mov $3, %ecx
5:  loop 5b
    jecxz 6f
    ud2
6:
END

BEGIN far_calls, \bits
    mov %cs, scratch + 4
    movl $2f, scratch
    lcall *scratch
    jmp 3f
2:  lretl
3:
END

BEGIN memory, \bits
    mov scratch, %eax       /* load */
    cmp scratch, %eax       /* load */
    mov %eax, scratch       /* store */
    add %eax, scratch       /* both */
    lock incl scratch       /* both */
    xchg %eax, scratch      /* both */
    push \ax                /* store */
    pop \ax                 /* load */
    movups scratch, %xmm0   /* load */
    movups %xmm0, scratch   /* store */
    fxsave scratch          /* store */
    fxrstor scratch         /* load */
    fldt scratch + 512      /* load */
    fstpt scratch + 512     /* store */
    prefetchnta scratch     /* five loads */
    prefetcht0 scratch
    prefetcht1 scratch
    prefetcht2 scratch
    prefetchw scratch
    lea scratch, %eax       /* and three that are neither */
    nopl scratch
    clflush scratch
END

/* TCG enters the first of these anew after 65536 iterations. */
BEGIN strings, \bits
    mov $scratch, %edi
    mov $70000, %ecx
    rep stosb
    mov $scratch, %esi
    mov $100, %ecx
    rep movsl
    rep movsl               /* with a count of 0 */
    mov $100, %ecx
    repe cmpsb
    lodsb
END

/* TCG stops every other CPU and runs this again on its own. */
BEGIN split_lock, \bits
    nop
    lock incl scratch + 62
    nop
END
.endm

BOTH_WIDTHS WORKLOADS

.macro SELF_MODIFYING bits, ax
BEGIN self_modifying, \bits
    nop
    incb 2f + 1
2:  mov $0, %al
END
.endm

    .section .patched, "awx"
BOTH_WIDTHS SELF_MODIFYING

    .bss
    .balign 4096
    .globl scratch
scratch:
    .skip 128 * 1024
