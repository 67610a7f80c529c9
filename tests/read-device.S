/*
 * Reads the PCI host bridge's ID for ever, after ever different delays, and
 * counts the reads and the wrong values. For memory-map-test.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define RESULTS 0x40300000
#define HOST_BRIDGE 0x4010000000

    .globl _start
_start:
    mov x0, #HOST_BRIDGE & 0xffffffff
    movk x0, #HOST_BRIDGE >> 32, lsl #32
    mov x1, #RESULTS
    ldr w2, [x0]
    mov w3, #0
    mov w4, #0
1:  ldr w5, [x0]
    cmp w5, w2
    cinc w4, w4, ne
    add w3, w3, #1
    stp w3, w4, [x1]
    ubfiz w5, w3, #8, #8
2:  subs w5, w5, #1
    b.pl 2b
    b 1b

    .section .note.GNU-stack, "", %progbits
