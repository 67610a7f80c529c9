/*
 * What QEMU's TLB calls as it drops entries.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_COMMON_MAPPING_H
#define PROBE_COMMON_MAPPING_H

void probe_forget_range(CPUState *cpu, uint64_t address, uint64_t length);
void probe_forget_pages(CPUState *cpu);

#endif
