/*
 * The coresight-ete device: an ETM behind system registers, perhaps with a
 * TRBE.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_QEMU_ETE_DEVICE_H
#define HW_CORESIGHT_QEMU_ETE_DEVICE_H

#include "hw-common/arm/cpu-buffer.h"
#include "hw-coresight/qemu/etm-device.h"
#include "hw-coresight/trbe.h"

OBJECT_DECLARE_SIMPLE_TYPE(EteDevice, CORESIGHT_ETE)

/* Property: trbe, the name of a TRBE to trace into in place of out0. */
struct EteDevice {
    EtmDevice parent_obj;
    char *trbe_name;
    Trbe trbe;
    CpuBuffer buffer;
};

/* Give the CPU the registers of each. */
void ete_device_add_registers(EteDevice *s);
void ete_device_add_trbe(EteDevice *s);

#endif
