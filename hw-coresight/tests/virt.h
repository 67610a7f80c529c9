/*
 * A virt machine with one CPU and the shared topology, traced from outside.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_TESTS_VIRT_H
#define HW_CORESIGHT_TESTS_VIRT_H

#include "hw-coresight/tests/bare/layout.h"
#include "tests/qemu.h"

#define DEVICES "-device coresight -device pmuv3 "

#define TRACE_ID 0x10

/* Trace into the ETR, whose buffer or table is at @buffer. */
void start_trace(Qemu *qemu, uint32_t buffer, uint32_t axictl);
void stop_trace(Qemu *qemu);

#endif
