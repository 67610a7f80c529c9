/*
 * The rate of an x86 guest's TSC.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_HOST_CLOCK_H
#define LAUNCHER_HOST_CLOCK_H

/* Under -icount, and on any host but x86, it counts nanoseconds. */
#define NANOSECOND_KHZ 1000000U

/* Otherwise QEMU passes the host's own TSC through. */
unsigned host_clock_khz(void);

#endif
