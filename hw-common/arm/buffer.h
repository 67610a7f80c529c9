/*
 * The way from TRBE or SPE to its buffer in memory, and to its interrupt line.
 * Their status registers describe a fault alike.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_COMMON_ARM_BUFFER_H
#define HW_COMMON_ARM_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

#include "hw-common/fields.h"

#define BUFFER_PAGE_SIZE 4096
#define BUFFER_PAGE REG_FIELD(63, 12)

/* Of TRBSR_EL1 and PMBSR_EL1. */
#define BUFFER_MSS REG_FIELD(15, 0)
#define BUFFER_S REG_BIT(17) /* stopped */
#define BUFFER_EA REG_BIT(18)
#define BUFFER_EC REG_FIELD(31, 26)
#define BUFFER_SYNDROME (BUFFER_MSS | BUFFER_EA | BUFFER_EC)
#define BUFFER_FILLED 1

typedef struct BufferPort BufferPort;

struct BufferPort {
    /* Within one page. Returns 0, or the syndrome of a fault. */
    uint32_t (*store)(BufferPort *port, uint64_t address, bool is_physical,
                      const uint8_t *data, size_t length);
    void (*interrupt)(BufferPort *port, bool level);
    /* The guest has broken a @rule, which is a constant string. */
    void (*mistake)(BufferPort *port, const char *rule);
};

/* Store at @pointer and advance it, up to any fault. Returns as store(). */
static inline uint32_t buffer_append(BufferPort *port, uint64_t *pointer,
                                     bool is_physical, const uint8_t *data,
                                     size_t length)
{
    for (size_t done = 0, part; done < length; done += part) {
        uint32_t syndrome;

        part = BUFFER_PAGE_SIZE - *pointer % BUFFER_PAGE_SIZE;
        part = part < length - done ? part : length - done;
        syndrome = port->store(port, *pointer, is_physical, data + done, part);
        if (syndrome) {
            return syndrome;
        }
        *pointer += part;
    }
    return 0;
}

/* The rule that a store with this @syndrome has broken. */
static inline const char *buffer_fault_rule(uint32_t syndrome)
{
    return syndrome & BUFFER_EA
               ? "the buffer is not in RAM; stopped"
               : "the buffer is not mapped for its owner to write; stopped";
}

#endif
