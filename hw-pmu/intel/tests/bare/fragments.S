/*
 * Pieces of random programs. Each can be copied anywhere, and its bytes mean
 * the same in 64-bit and 32-bit code.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/tests/bare/machine.h"
#include "guest-tests/x86/loops.inc"

#define FRAGMENT(...) .text; 8: __VA_ARGS__; 9: .data; .quad 8b, 9b

/* RSI is an address in the scratch area that depends on the data. */
#define POINT movzwl %ax, %esi; add $scratch, %esi

    .data
    .globl fragments, plain_fragments_end, fragments_end
fragments:
FRAGMENT(add %ebx, %eax)
FRAGMENT(adc %ebp, %ebx)
FRAGMENT(xor %eax, %edx)
FRAGMENT(imul $0x2545f491, %eax, %eax; inc %eax)
FRAGMENT(rol $7, %eax)
FRAGMENT(cmp %ebx, %eax; cmovb %edx, %ebx)
FRAGMENT(nopw 0(%rax, %rax, 1))
FRAGMENT(movd %eax, %xmm1; paddd %xmm1, %xmm2)
FRAGMENT(POINT; add (%rsi), %ebx)
FRAGMENT(POINT; mov %edx, (%rsi))
FRAGMENT(POINT; sub %eax, (%rsi))
FRAGMENT(push %rax; pop %rdx)
plain_fragments_end:
FRAGMENT(POINT; movups (%rsi), %xmm3)
FRAGMENT(POINT; lock xadd %ebx, (%rsi))
FRAGMENT(POINT; lea 300(%rsi), %edi; movzbl %bl, %ecx; rep movsb)
FRAGMENT(POINT; mov %esi, %edi; movzbl %bl, %ecx; repne scasb)
FRAGMENT(jmp 2f; 2:)
FRAGMENT(call 2f; jmp 3f; 2: ret; 3:)
FRAGMENT(call 2f; 2: pop %rdi; add $6, %edi; jmp *%rdi)
FRAGMENT(call 2f; 2: pop %rdi; add $6, %edi; call *%rdi; pop %rdi)
FRAGMENT(call 2f; 2: pop %rdi; mov %al, 5(%rdi); mov $0, %dl)
FRAGMENT(mov %eax, %ecx; and $3, %ecx; inc %ecx; 2: loop 2b)
FRAGMENT(mov %eax, %ecx; and $1, %ecx; xor %edx, %edx; div %ecx)
FRAGMENT(ud2)
FRAGMENT(int3)
FRAGMENT(pause)
FRAGMENT(int $VECTOR_MISSING)
FRAGMENT(int $VECTOR_UNMAP)
FRAGMENT(mov $LAZY_PAGE, %edi; add %eax, (%rdi))
FRAGMENT(mov $LAZY_PAGE - 9, %edi; mov $20, %ecx; rep stosb)
FRAGMENT(mov $APIC, %edi; add APIC_SPURIOUS(%rdi), %edx)
fragments_end:
