/*
 * Workloads that need the bare machine's handlers and devices.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/tests/bare/machine.h"
#include "guest-tests/x86/loops.inc"

.macro WORKLOADS bits, ax
/* Of these only the XOR and the NOPs retire. */
BEGIN faults, \bits
    xor %ecx, %ecx
    div %ecx
    nop
    ud2
    nop
    int $VECTOR_MISSING
END

BEGIN traps, \bits
    nop
    int3
    pause
END

BEGIN page_faults, \bits
    int $VECTOR_UNMAP
    nop
    incl LAZY_PAGE
    int $VECTOR_UNMAP
    mov $LAZY_PAGE - 100, %edi
    mov $200, %ecx
    rep stosb
END

/* TCG unwinds a device access that is not last in its block. */
BEGIN mmio, \bits
    mov $APIC, %esi
    mov APIC_SPURIOUS(%esi), %eax
    mov %eax, APIC_SPURIOUS(%esi)
    nop
END

/* With the trap flag set, TCG runs a string an element at a time. */
BEGIN stepped, \bits
    pushf
    pop \ax
    or $0x100, %eax
    push \ax
    popf
    mov $scratch, %edi
    mov $3, %ecx
    rep stosb
    jecxz 2f
2:  xor $0x100, %eax
    push \ax
    popf
END

BEGIN watched, \bits
    nop
    movl $0, scratch + 4096
    nop
END
.endm

BOTH_WIDTHS WORKLOADS

/* Sleeps until a timer that it sets goes off. */
BEGIN halts
    cli
    mov $APIC, %esi
    movl $1000000, APIC_TIMER_COUNT(%esi)
    sti
    hlt
END

/* Reads the counter that scratch names, around ten NOPs. */
BEGIN rdpmc
    mov scratch, %ecx
    rdpmc
    mov %eax, scratch + 4
    .rept 10
    nop
    .endr
    rdpmc
    mov %eax, scratch + 8
END

BEGIN divides
    mov $7, %ecx
    xor %edx, %edx
    div %ecx
    mov %eax, scratch
END

/* Each product needs the last. */
BEGIN products
    .rept 8
    imul %eax, %eax
    .endr
END

/*
 * Loads from and stores to SPARE_RAM + 256 * %ebp, in seven instructions. The
 * fence keeps the misses of two passes from overlapping.
 */
BEGIN touches
    imul $256, %ebp, %eax
    lfence
    movq %rax, %xmm5
    .globl touches_load, touches_store
touches_load:
    mov SPARE_RAM(%rax), %r9
touches_store:
    mov %rbp, SPARE_RAM + 8(%rax)
END

/* A call that returns, one that only reads RIP, and one that never returns. */
BEGIN calls
    call 2f
    call 3f
3:  call calls_inner
2:  ret
    .globl calls_inner
calls_inner:
    int $VECTOR_LEAVE

/* Each return lands past the UD2 that follows its call. */
BEGIN returns_astray
    call 2f
    ud2
END
2:  addq $2, (%rsp)
    ret

BEGIN int1s
    nop
    int1
END

/* Calls itself, %ebp times less one. */
BEGIN recursion
    dec %ebp
    jz 2f
    call 1b
2:  ret

    .globl trace_own_ring, own_ring_enabled, own_ring_reloaded
    .globl own_ring_disabling
trace_own_ring:
    mov %rdx, %r8
    mov $0x570, %ecx
    mov %edi, %eax
    xor %edx, %edx
    ds wrmsr
own_ring_enabled:
    mov %rsi, %cr3
own_ring_reloaded:
    mov %r8, %cr3
    xor %eax, %eax
own_ring_disabling:
    wrmsr
    ret

/* Counts its turns in scratch, until CPUID denies that there is a hypervisor. */
BEGIN waits
2:  incq scratch
    mov $1, %eax
    cpuid
    test %ecx, %ecx
    js 2b
END
