/*
 * The least that passes for a kernel module, as a seed for the fuzzer.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
__attribute__((section(".modinfo"))) const char module_info[] =
    "depends=9p,netfs\0vermagic=7.3.0 SMP";
