/*
 * Finding an event of a core.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/core.h"

const PmuEvent *core_find_event(const Core *core, uint32_t code)
{
    for (const PmuEvent *event = core->events; event->name; event++) {
        if (event->code == code) {
            return event;
        }
    }
    return NULL;
}
