/*
 * SPE's packets, as the manual gives them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/arm/spe-reader.h"

#include <string.h>

/* An address of code has its level above it, and no tag. */
static uint64_t extend(uint64_t payload)
{
    return (int64_t)(payload << 8) >> 8;
}

static bool take_packet(Sample *sample, uint8_t header, uint64_t payload)
{
    switch (header) {
    case 0xb0:
        sample->pc = extend(payload);
        sample->level = payload >> 61 & 3;
        return payload >> 63;
    case 0xb1:
        sample->target = extend(payload);
        return payload >> 63;
    case 0xb2:
        sample->address = payload;
        return true;
    case 0xb3:
        sample->physical = payload << 8 >> 8;
        return true;
    case 0x64 ... 0x65:
        sample->context[header % 2] = payload;
        return true;
    case 0x48 ... 0x4a:
        sample->class = header % 4;
        sample->subclass = payload;
        return true;
    case 0x52:
    case 0x62:
        sample->events = payload;
        return true;
    case 0x43:
        sample->source = payload;
        return true;
    case 0x98:
        sample->latency = payload;
        return true;
    case 0x99:
        sample->wait = payload;
        return true;
    case 0x71:
        sample->time = payload;
        return true;
    default:
        return header == 0x9a;
    }
}

bool spe_next(SpeReader *reader, Sample *sample)
{
    *sample = (Sample){0};
    while (reader->next < reader->end && !reader->failed) {
        uint8_t header = *reader->next++;
        ptrdiff_t size = 1 << (header >> 4 & 3);
        uint64_t payload = 0;

        if (header == 0x01) {
            return true;
        }
        if (header == 0x00) {
            continue;
        }
        if (size > reader->end - reader->next) {
            break;
        }
        memcpy(&payload, reader->next, size);
        reader->next += size;
        reader->failed = !take_packet(sample, header, payload);
        if (header == 0x71) {
            return true;
        }
    }
    reader->failed |= sample->pc != 0;
    return false;
}
