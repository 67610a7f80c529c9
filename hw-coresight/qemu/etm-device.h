/*
 * The coresight-etm device, and its view of its CPU.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_QEMU_ETM_DEVICE_H
#define HW_CORESIGHT_QEMU_ETM_DEVICE_H

#include "cpu.h"

#include "cpu-model/unit.h"
#include "hw-coresight/etm/etm.h"
#include "hw-coresight/qemu/device.h"

OBJECT_DECLARE_SIMPLE_TYPE(EtmDevice, CORESIGHT_ETM)

/*
 * Link property: cpu.
 * Property: overflow-every, the bytes of trace between injected overflows.
 */
struct EtmDevice {
    CoreSightDevice parent_obj;
    ARMCPU *cpu;
    uint64_t trfcr_el1;
    uint64_t trfcr_el2;
    Etm etm;
    Unit unit;
    Units *units;
};

/* For the ETE's device, which adds to this one. */
extern const VMStateDescription vmstate_etm;
CsComponent *etm_device_create(CoreSightDevice *dev);
void etm_device_record(CoreSightDevice *dev, Truth *truth);

/* Give the CPU its TRFCR registers. */
void etm_device_add_trfcr(EtmDevice *s);

uint64_t etm_device_timestamp(void *opaque);

/* The state of the CPU, which is about to execute @pc. */
EtmCpu etm_device_view(const EtmDevice *s, uint64_t pc);

/* Put the ETM on its CPU's flow stream. */
void etm_unit_attach(EtmDevice *s);

/* The ETM may now watch the code more closely, or less. */
void etm_unit_publish(EtmDevice *s);

/* Have the CPU call etm_update() before its next instruction. */
void etm_unit_request_update(void *opaque);

#endif
