/*
 * The loops of extensions.c, which says what each does.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

    .arch armv8.5-a+sve2

.macro begin name
    .balign 64
    .globl \name
    .type \name, %function
\name:
.endm

.macro repeat name
    subs x0, x0, #1
    b.ne 1b
    ret
    .size \name, . - \name
.endm

    .text
begin access_by_sve
    ptrue p0.b
    pfalse p1.b
    ptrue p2.s, vl1
    not p2.b, p0/z, p2.b
    index z1.d, #2, #1
    index z2.s, #-8, #2
    dup z3.d, x1
    mov x2, #4
    setffr
    .globl sve_round
sve_round:
1:  ld1b z0.b, p0/z, [x1]
    ld1d z0.d, p0/z, [x1, x2, lsl #3]
    ld1w z0.s, p1/z, [x1, #1, mul vl]
    ld3w {z4.s-z6.s}, p0/z, [x1, #3, mul vl]
    ldff1h z0.h, p0/z, [x1, x2, lsl #1]
    ld1rw z0.s, p1/z, [x1, #12]
    ld1rqb z0.b, p0/z, [x1, #64]
    ldr z0, [x1, #2, mul vl]
    ld1d z0.d, p0/z, [x1, z1.d, lsl #3]
    ld1w z0.s, p2/z, [x1, z2.s, sxtw #2]
    ldff1d z0.d, p0/z, [z3.d, #40]
    st1b z0.b, p0, [x1]
    st1b z0.s, p0, [x1, #1, mul vl]
    st2d {z4.d, z5.d}, p0, [x1, x2, lsl #3]
    str p0, [x1, #3, mul vl]
    st1w z0.s, p2, [x1, z2.s, sxtw]
    stnt1d z0.d, p0, [z3.d, x2]
    prfb pldl1keep, p0, [x1]
    fadd z7.s, p0/m, z7.s, z7.s
    add z8.s, z8.s, z8.s
repeat access_by_sve

begin mix_types
    ptrue p0.b
1:  fadd h0, h0, h0
    fmul s0, s0, s0
    fmadd d0, d0, d0, d0
    fcmp d0, d0
    fmov d1, d0
    fadd v0.8h, v0.8h, v0.8h
    fmla v0.4s, v0.4s, v0.4s
    fmul v0.2s, v0.2s, v0.s[0]
    fdiv v0.2d, v0.2d, v0.2d
    scvtf v0.4s, v0.4s
    fmla z0.h, p0/m, z0.h, z0.h
    fadd z0.d, z0.d, z0.d
    add v0.16b, v0.16b, v0.16b
    uaddl v0.8h, v0.8b, v0.8b
    mul v0.4s, v0.4s, v0.4s
    ushr v0.2d, v0.2d, #1
    orr v0.16b, v1.16b, v2.16b
    add z0.b, z0.b, z0.b
    mul z0.s, p0/m, z0.s, z0.s
    cmpeq p1.s, p0/z, z0.s, z1.s
    eor z0.d, z1.d, z2.d
repeat mix_types

begin load_to_a_fault
    ptrue p0.b
1:  setffr
    ldff1b z0.b, p0/z, [x1]
repeat load_to_a_fault

begin call_signed
    paciasp
    stp x29, x30, [sp, #-16]!
    adr x9, signed_leaf
    paciza x9
1:  blraaz x9
    subs x0, x0, #1
    b.ne 1b
    ldp x29, x30, [sp], #16
    retaa
    .size call_signed, . - call_signed

begin signed_leaf
    pacibsp
    retab
    .size signed_leaf, . - signed_leaf

    .section .note.GNU-stack, "", %progbits
