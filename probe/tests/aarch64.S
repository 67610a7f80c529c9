/*
 * A program for probe-test.c, which knows the offset of each branch.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define RESULTS 0x40300000
#define LD_RETIRED 6
#define ST_RETIRED 7
#define PSCI_CPU_ON 0xc4000003

    .arch armv8.1-a
    .globl _start
_start:
    mov x0, #0
    cbz x0, 1f                      /* 0x04 */
    udf #0
1:  cbnz x0, .                      /* 0x0c */
    tbz x0, #0, 1f
    udf #0
1:  tbnz x0, #0, .                  /* 0x18 */
    cmp x0, #0
    b.eq 1f                         /* 0x20 */
    udf #0
1:  b.ne .                          /* 0x28 */
    bl leaf
    adr x1, leaf
    blr x1                          /* 0x34 */
    isb
    adr x1, 1f
    br x1                           /* 0x40 */
1:  adr x1, vectors
    msr vbar_el1, x1
    svc #0                          /* 0x4c */
    b spin

    .org 0x100
leaf:
    ret

spin:
    mov x0, #200
1:  subs x0, x0, #1                 /* 0x108 */
    b.ne 1b

    /* Three atomics, and then how many loads and stores they were. */
    mov x2, #RESULTS
    mov x0, #LD_RETIRED
    msr pmevtyper0_el0, x0
    mov x0, #ST_RETIRED
    msr pmevtyper1_el0, x0
    mov x0, #3
    msr pmcntenset_el0, x0
    msr pmcr_el0, x0
    add x3, x2, #16
    ldadd x0, x1, [x3]
    swp x0, x1, [x3]
    cas x0, x1, [x3]
    mrs x0, pmevcntr0_el0
    mrs x1, pmevcntr1_el0
    msr pmcr_el0, xzr
    stp w0, w1, [x2, #4]

    ldr x0, =PSCI_CPU_ON
    mov x1, #1
    adr x2, arrive
    hvc #0
    b arrive

    /* Each CPU runs this once, in the same state. */
    .org 0x200
arrive:
    mov x2, #RESULTS
    mov x0, #1
    stadd w0, [x2]
1:  wfi
    b 1b

    .org 0x800
vectors:
    .skip 0x200
    eret                            /* 0xa00 */

    .section .note.GNU-stack, "", %progbits
