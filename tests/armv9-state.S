/*
 * Gives each unit of an Armv9 CPU some state, and is sampled in a loop until
 * told to stop. Then it reports that state. For armv9-snapshot-test.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define RESULTS 0x40300000

#define BRBCR_EL1 s2_1_c9_c0_0
#define BRBFCR_EL1 s2_1_c9_c0_1
#define BRBSRC0_EL1 s2_1_c8_c0_1
#define BRBTGT0_EL1 s2_1_c8_c0_2
#define PMBLIMITR_EL1 s3_0_c9_c10_0
#define PMSCR_EL1 s3_0_c9_c9_0
#define PMSICR_EL1 s3_0_c9_c9_2
#define PMSIRR_EL1 s3_0_c9_c9_3
#define TRBPTR_EL1 s3_0_c9_c11_1
#define TRCRSR s2_1_c0_c10_0
#define TRCTRACEIDR s2_1_c0_c0_1

#define SAMPLE_FEED 0x4001
#define DIRECT_CALLS (1 << 21)
#define AT_EL1 2
#define ENABLE_AND_DISCARD 5

.macro put register, value
    mov x0, #\value
    msr \register, x0
.endm

.macro report register
    mrs x0, \register
    str x0, [x2], #8
.endm

    .globl _start
_start:
    put BRBFCR_EL1, DIRECT_CALLS
    put BRBCR_EL1, AT_EL1
    bl 1f                           /* at 0x10 */
    nop
1:  put TRCTRACEIDR, 0x21
    put TRCRSR, 0x1000
    put TRBPTR_EL1, 0x48000000
    put pmevtyper0_el0, SAMPLE_FEED
    put pmcntenset_el0, 1
    put pmcr_el0, 1
    put PMSIRR_EL1, 1024
    put PMBLIMITR_EL1, ENABLE_AND_DISCARD
    mov x1, #RESULTS
    mov x3, #0
    put PMSCR_EL1, AT_EL1
2:  add x3, x3, #1
    str x3, [x1, #8]
    ldr x0, [x1]
    cbz x0, 2b
    msr PMSCR_EL1, xzr

    add x2, x1, #16
    report pmevcntr0_el0
    report PMSICR_EL1
    report BRBSRC0_EL1
    report BRBTGT0_EL1
    report TRCTRACEIDR
    report TRCRSR
    report TRBPTR_EL1
    dmb sy
    str xzr, [x1]
3:  wfi
    b 3b

    .section .note.GNU-stack, "", %progbits
