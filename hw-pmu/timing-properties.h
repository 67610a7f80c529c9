/*
 * The timing model's sizes as properties of a device: l1d-size, l1i-size,
 * l2-size, llc-size, dtlb-entries, itlb-entries and stlb-entries.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_TIMING_PROPERTIES_H
#define HW_PMU_TIMING_PROPERTIES_H

#include "qom/object.h"

#include "cpu-model/timing.h"

/*
 * Instances have a TimingGeometry at @offset. Its sizes start as those of
 * @defaults and are always valid. The device sets its width.
 */
void timing_add_properties(ObjectClass *class, size_t offset,
                           const TimingGeometry *defaults);

#endif
