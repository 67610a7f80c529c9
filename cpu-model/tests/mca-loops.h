/*
 * What the loops of mca.c are made of. In a form, R becomes the number of a
 * general register, V that of a vector register, L an offset to load from and S
 * one to store to. The data is all zeroes, and no load reads a store.
 *
 * x86 has no integer division here, as LLVM gives Ice Lake the much slower
 * divider of Skylake.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_TESTS_MCA_LOOPS_H
#define CPU_MODEL_TESTS_MCA_LOOPS_H

typedef enum LoopKind {
    LOOP_INTEGER,
    LOOP_FP,
    LOOP_VECTOR,
    LOOP_KINDS
} LoopKind;

/* A loop is a function of its data and its number of passes. */
typedef struct Target {
    const char *board, *triple, *cpu;
    const char *enter, *repeat, *leave;
    int first_general; /* of six */
    const char *forms[LOOP_KINDS][32];
} Target;

/* clang-format off */
static const Target icelake_target = {
    "icelake", "x86_64-linux-gnu", "icelake-client",
    "push %r12; push %r13; xor %eax, %eax; vzeroall",
    "dec %rsi; jnz",
    "pop %r13; pop %r12; ret",
    8,
    {{
        "add %rR, %rR", "sub $7, %rR", "and %rRd, %rRd", "or %rR, %rR",
        "xor %rR, %rR", "mov %rR, %rR", "mov $5, %rRd", "movzbl %rRb, %rRd",
        "lea 8(%rR, %rR), %rR", "lea (%rR, %rR, 4), %rR", "shl $3, %rR",
        "shrx %rR, %rR, %rR", "rorx $9, %rR, %rR", "imul %rR, %rR",
        "imul $77, %rRd, %rRd", "popcnt %rR, %rR", "cmp %rR, %rR",
        "cmovl %rR, %rR", "adc %rR, %rR", "andn %rR, %rR, %rR", "neg %rR",
        "mov L(%rdi), %rR", "add L(%rdi), %rR", "mov %rR, S(%rdi)",
        "mov L(%rdi, %rax, 8), %rax",
    }, {
        "addsd %xmmV, %xmmV", "mulsd %xmmV, %xmmV", "subss %xmmV, %xmmV",
        "vaddsd %xmmV, %xmmV, %xmmV", "vmulss %xmmV, %xmmV, %xmmV",
        "vmaxsd %xmmV, %xmmV, %xmmV", "vfmadd231sd %xmmV, %xmmV, %xmmV",
        "vdivsd %xmmV, %xmmV, %xmmV", "vsqrtss %xmmV, %xmmV, %xmmV",
        "vmulsd L(%rdi), %xmmV, %xmmV", "vmovsd L(%rdi), %xmmV",
        "vmovsd %xmmV, S(%rdi)", "vmovapd %xmmV, %xmmV",
        "vxorpd %xmmV, %xmmV, %xmmV", "vucomisd %xmmV, %xmmV",
        "vcvtsi2sd %rR, %xmmV, %xmmV", "vcvttsd2si %xmmV, %rR",
    }, {
        "vaddps %ymmV, %ymmV, %ymmV", "vmulpd %ymmV, %ymmV, %ymmV",
        "vfmadd213ps %ymmV, %ymmV, %ymmV", "vdivps %ymmV, %ymmV, %ymmV",
        "vpaddd %ymmV, %ymmV, %ymmV", "vpand %xmmV, %xmmV, %xmmV",
        "vpmaxsd %ymmV, %ymmV, %ymmV", "vpcmpeqb %ymmV, %ymmV, %ymmV",
        "vpslld $3, %ymmV, %ymmV", "vpmullw %ymmV, %ymmV, %ymmV",
        "vpmulld %ymmV, %ymmV, %ymmV", "vpshufb %ymmV, %ymmV, %ymmV",
        "vshufps $27, %ymmV, %ymmV, %ymmV", "vpermq $78, %ymmV, %ymmV",
        "vcvtdq2ps %ymmV, %ymmV", "vpmovmskb %ymmV, %rRd",
        "vmovdqu L(%rdi), %ymmV", "vpaddq L(%rdi), %ymmV, %ymmV",
        "vmovups %ymmV, S(%rdi)",
    }},
};

static const Target neoverse_n1_target = {
    "coresight", "aarch64-linux-gnu", "neoverse-n1",
    "mov x2, 0; stp d8, d9, [sp, -64]!; stp d10, d11, [sp, 16];"
    "stp d12, d13, [sp, 32]; stp d14, d15, [sp, 48]",
    "subs x1, x1, 1; b.ne",
    "ldp d10, d11, [sp, 16]; ldp d12, d13, [sp, 32]; ldp d14, d15, [sp, 48];"
    "ldp d8, d9, [sp], 64; ret",
    9,
    {{
        "add xR, xR, xR", "sub xR, xR, 7", "and wR, wR, wR", "orr xR, xR, 255",
        "eor xR, xR, xR, lsr 7", "mov xR, xR", "mov wR, 5", "movk xR, 9, lsl 16",
        "add xR, xR, xR, lsl 2", "add xR, xR, wR, sxtw", "lsl xR, xR, 3",
        "lsr xR, xR, xR", "ubfx xR, xR, 3, 9", "bfi xR, xR, 4, 4",
        "mul xR, xR, xR", "madd wR, wR, wR, wR", "umulh xR, xR, xR",
        "udiv wR, wR, wR", "clz xR, xR", "cmp xR, xR", "csel xR, xR, xR, lt",
        "ldr xR, [x0, L]", "ldrb wR, [x0, L]", "str xR, [x0, S]",
        "ldr x2, [x0, x2, lsl 3]",
    }, {
        "fadd dV, dV, dV", "fsub sV, sV, sV", "fmul dV, dV, dV",
        "fmul sV, sV, sV", "fmadd dV, dV, dV, dV", "fmax dV, dV, dV",
        "fdiv dV, dV, dV", "fsqrt sV, sV", "fneg dV, dV", "fmov dV, dV",
        "fcmp dV, dV", "fcsel dV, dV, dV, gt", "fcvt sV, dV", "scvtf dV, xR",
        "fcvtzs xR, dV", "ldr dV, [x0, L]", "str dV, [x0, S]",
    }, {
        "fadd vV.4s, vV.4s, vV.4s", "fmul vV.2d, vV.2d, vV.2d",
        "fmla vV.4s, vV.4s, vV.4s", "fdiv vV.4s, vV.4s, vV.4s",
        "add vV.4s, vV.4s, vV.4s", "and vV.16b, vV.16b, vV.16b",
        "bsl vV.16b, vV.16b, vV.16b", "smax vV.8h, vV.8h, vV.8h",
        "cmeq vV.16b, vV.16b, vV.16b", "shl vV.4s, vV.4s, 3",
        "mul vV.4s, vV.4s, vV.4s", "umull vV.2d, vV.2s, vV.2s",
        "zip1 vV.4s, vV.4s, vV.4s", "ext vV.16b, vV.16b, vV.16b, 4",
        "addv sV, vV.4s", "scvtf vV.4s, vV.4s", "umov wR, vV.s[1]",
        "ldr qV, [x0, L]", "str qV, [x0, S]",
    }},
};
/* clang-format on */

#endif
