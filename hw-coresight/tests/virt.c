/*
 * The writes with which a driver starts and stops a trace.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/tests/virt.h"

void start_trace(Qemu *qemu, uint32_t buffer, uint32_t axictl)
{
    const uint32_t writes[][2] = {
        {ETR + 0x004, BUFFER_SIZE / 4},
        {ETR + 0x110, axictl},
        {ETR + 0x118, buffer},
        {ETR + 0x304, 0x133},
        {ETR + 0x020, 1},
        {ETF + 0x028, 2},
        {ETF + 0x304, 3},
        {ETF + 0x020, 1},
        {FUNNEL, 1},
        {ETM + 0x300, 0},
        {ETM + 0x034, 12},
        {ETM + 0x040, TRACE_ID},
        {ETM + 0x080, 0x201},
        {ETM + 0x004, 1},
    };

    g_assert_cmphex(readl(qemu, ETM + 0x00c), ==, 3);
    for (size_t i = 0; i < G_N_ELEMENTS(writes); i++) {
        writel(qemu, writes[i][0], writes[i][1]);
    }
    await_value(qemu, ETM + 0x00c, 0);
}

void stop_trace(Qemu *qemu)
{
    writel(qemu, ETM + 0x004, 0);
    await_value(qemu, ETM + 0x00c, 3);
    writel(qemu, ETR + 0x304, 0x1173);
}
