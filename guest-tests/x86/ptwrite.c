/*
 * Writes the numbers from 1 to 3000 into the trace, between branches. Those
 * that three divides take 8 bytes, and have a 1 in the upper half.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdint.h>

int main(void)
{
    for (uint32_t n = 1; n <= 3000; n++) {
        if (n % 3) {
            asm volatile("ptwrite %0" ::"r"(n));
        } else {
            asm volatile("ptwrite %0" ::"r"(n | UINT64_C(1) << 32));
        }
    }
    return 0;
}
