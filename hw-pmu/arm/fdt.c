/*
 * Linux on Arm takes the sizes of caches from the device tree alone.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/core/cpu.h"
#include "system/device_tree.h"

#include <libfdt.h>

#include "hw-pmu/arm/fdt.h"

#define LAST_LEVEL "/l3-cache"

/* @side is "i-", "d-", or empty for a unified cache. */
static void pmu_fdt_set_size(void *fdt, const char *node, const char *side,
                             uint64_t bytes)
{
    g_autofree char *size = g_strconcat(side, "cache-size", NULL);
    g_autofree char *line = g_strconcat(side, "cache-line-size", NULL);

    qemu_fdt_setprop_cell(fdt, node, size, bytes);
    qemu_fdt_setprop_cell(fdt, node, line, 1 << LINE_BITS);
}

static void pmu_fdt_add_cache(void *fdt, const char *node, unsigned level,
                              uint64_t bytes)
{
    qemu_fdt_add_subnode(fdt, node);
    qemu_fdt_setprop_string(fdt, node, "compatible", "cache");
    qemu_fdt_setprop(fdt, node, "cache-unified", NULL, 0);
    qemu_fdt_setprop_cell(fdt, node, "cache-level", level);
    qemu_fdt_setprop_cell(fdt, node, "phandle", qemu_fdt_alloc_phandle(fdt));
    pmu_fdt_set_size(fdt, node, "", bytes);
}

void pmu_device_describe_caches(const PmuDevice *device, void *fdt)
{
    const uint64_t *size = device->timing.size;
    CPUState *cpu;

    if (fdt_path_offset(fdt, LAST_LEVEL) < 0) {
        pmu_fdt_add_cache(fdt, LAST_LEVEL, 3, size[TIMING_LLC]);
    }
    CPU_FOREACH (cpu) {
        g_autofree char *node = g_strdup_printf("/cpus/cpu@%d", cpu->cpu_index);
        g_autofree char *l2 = g_strconcat(node, "/l2-cache", NULL);

        if (pmu_device_covers(device, cpu)) {
            pmu_fdt_set_size(fdt, node, "i-", size[TIMING_L1I]);
            pmu_fdt_set_size(fdt, node, "d-", size[TIMING_L1D]);
            pmu_fdt_add_cache(fdt, l2, 2, size[TIMING_L2]);
            qemu_fdt_setprop_phandle(fdt, node, "next-level-cache", l2);
            qemu_fdt_setprop_phandle(fdt, l2, "next-level-cache", LAST_LEVEL);
        }
    }
}
