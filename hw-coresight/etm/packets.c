/*
 * Packet encodings. The trace unit does not speculate, so there are no commit
 * fields, and every address is in instruction set 0.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/etm/packets.h"

#include <glib.h>

enum {
    EXTENSION = 0x00,
    TRACE_INFO = 0x01,
    TIMESTAMP = 0x02,
    TIMESTAMP_WITH_CYCLES = 0x03,
    TRACE_ON = 0x04,
    EXCEPTION = 0x06,
    EXCEPTION_RETURN = 0x07,
    CYCLE_COUNT_2 = 0x0c,
    CYCLE_COUNT_1 = 0x0e,
    CYCLE_COUNT_UNKNOWN = 0x0f,
    CYCLE_COUNT_3 = 0x10,
    EVENT = 0x70,
    ADDRESS_CONTEXT_32 = 0x82,
    ADDRESS_CONTEXT_64 = 0x85,
    ADDRESS_MATCH = 0x90,
    ADDRESS_SHORT = 0x95,
    ADDRESS_32 = 0x9a,
    ADDRESS_64 = 0x9d,
    ATOM_6_ENDING_E = 0xc0,
    ATOM_2 = 0xd8,
    ATOM_6_ENDING_N = 0xe0,
    ATOM_1 = 0xf6,
    ATOM_3 = 0xf8,
};

#define MORE 0x80
#define ASYNC_ZEROS 11
#define ASYNC_END 0x80
#define EXTENSION_OVERFLOW 0x05
#define INFO_SECTION 0x01
#define THRESHOLD_SECTION 0x08
#define INFO_COUNTS_CYCLES 0x01
#define CONTEXT_AARCH64_NON_SECURE 0x30
#define ATOM_6_LONGEST 24
#define MAX_CYCLE_COUNT ((1u << ETM_CYCLE_COUNT_BITS) - 1)

static void put(EtmEncoder *e, uint8_t byte)
{
    e->bytes[e->length++] = byte;
}

static void put_bytes(EtmEncoder *e, uint64_t value, unsigned count)
{
    for (; count > 0; count--, value >>= 8) {
        put(e, value);
    }
}

/* Seven bits a byte, until no bit of @wanted is left. A ninth has eight. */
static void put_continued(EtmEncoder *e, uint64_t value, uint64_t wanted)
{
    unsigned count = 0;

    for (; count < 8 && wanted >= MORE; count++, value >>= 7, wanted >>= 7) {
        put(e, value | MORE);
    }
    put(e, count < 8 ? value & ~MORE : value);
}

static void put_number(EtmEncoder *e, uint32_t value)
{
    put_continued(e, value, value);
}

void etm_encode_sync(EtmEncoder *e, uint32_t cycle_threshold)
{
    put_bytes(e, 0, ASYNC_ZEROS);
    put(e, ASYNC_END);
    put(e, TRACE_INFO);
    if (cycle_threshold) {
        put(e, INFO_SECTION | THRESHOLD_SECTION);
        put(e, INFO_COUNTS_CYCLES);
        put_number(e, cycle_threshold);
    } else {
        put(e, INFO_SECTION);
        put(e, 0);
    }
    e->cycle_threshold = cycle_threshold;
    e->addresses_known = 0;
    e->timestamp = 0;
}

void etm_encode_trace_on(EtmEncoder *e)
{
    put(e, TRACE_ON);
}

void etm_encode_overflow(EtmEncoder *e)
{
    put(e, EXTENSION);
    put(e, EXTENSION_OVERFLOW);
}

/*
 * Send one packet for the oldest of @count atoms, which start at bit 63 of
 * @atoms and are followed by zeros. Return how many it holds.
 */
static unsigned put_atom_packet(EtmEncoder *e, uint64_t atoms, unsigned count)
{
    static const uint8_t fives[32] = {
        [0x00] = 0xd5, [0x0a] = 0xd6, [0x15] = 0xd7, [0x0f] = 0xf5};
    static const uint8_t fours[16] = {
        [0x7] = 0xdc, [0x0] = 0xdd, [0x5] = 0xde, [0xa] = 0xdf};
    static const uint8_t reversed[8] = {0, 4, 2, 6, 1, 5, 3, 7};
    static const uint8_t short_forms[] = {0, ATOM_1, ATOM_2, ATOM_3};
    unsigned taken = MIN(__builtin_clzll(~atoms), ATOM_6_LONGEST);

    if (taken >= 3 && taken < count && taken < ATOM_6_LONGEST) {
        put(e, ATOM_6_ENDING_N + taken - 3);
        return taken + 1;
    }
    if (taken >= 4) {
        put(e, ATOM_6_ENDING_E + taken - 4);
        return taken;
    }
    if (count >= 5 && fives[atoms >> 59]) {
        put(e, fives[atoms >> 59]);
        return 5;
    }
    if (count >= 4 && fours[atoms >> 60]) {
        put(e, fours[atoms >> 60]);
        return 4;
    }
    count = MIN(count, 3);
    put(e, short_forms[count] + reversed[atoms >> 61]);
    return count;
}

void etm_encode_atoms(EtmEncoder *e, uint64_t atoms)
{
    for (unsigned left = 63 - __builtin_clzll(atoms); left > 0;) {
        left -= put_atom_packet(e, atoms << (64 - left), left);
    }
}

static void remember_address(EtmEncoder *e, uint64_t address)
{
    e->addresses[2] = e->addresses[1];
    e->addresses[1] = e->addresses[0];
    e->addresses[0] = address;
    e->addresses_known = MIN(e->addresses_known + 1, ETM_ADDRESS_HISTORY);
}

/* The bits of @address that the last address does not supply. */
static uint64_t new_bits(const EtmEncoder *e, uint64_t address)
{
    return e->addresses_known ? address ^ e->addresses[0] : UINT64_MAX;
}

static void put_long_address(EtmEncoder *e, uint64_t address, uint8_t header_32,
                             uint8_t header_64)
{
    bool is_64 = new_bits(e, address) >> 32;

    put(e, is_64 ? header_64 : header_32);
    put(e, (address >> 2) & ~MORE);
    put(e, (address >> 9) & ~MORE);
    put_bytes(e, address >> 16, is_64 ? 6 : 2);
}

static bool put_address_match(EtmEncoder *e, uint64_t address)
{
    for (unsigned i = 0; i < ETM_ADDRESS_HISTORY; i++) {
        if (e->addresses[i] == address && i < e->addresses_known) {
            put(e, ADDRESS_MATCH + i);
            return true;
        }
    }
    return false;
}

static void put_address(EtmEncoder *e, uint64_t address)
{
    uint64_t changed = new_bits(e, address);

    if (changed >> 17) {
        put_long_address(e, address, ADDRESS_32, ADDRESS_64);
    } else if (changed >> 9) {
        put(e, ADDRESS_SHORT);
        put(e, (address >> 2) | MORE);
        put(e, address >> 9);
    } else {
        put(e, ADDRESS_SHORT);
        put(e, (address >> 2) & ~MORE);
    }
}

void etm_encode_address(EtmEncoder *e, uint64_t address)
{
    if (!put_address_match(e, address)) {
        put_address(e, address);
    }
    remember_address(e, address);
}

void etm_encode_address_context(EtmEncoder *e, uint64_t address,
                                const EtmContext *context, unsigned ids)
{
    put_long_address(e, address, ADDRESS_CONTEXT_32, ADDRESS_CONTEXT_64);
    remember_address(e, address);
    put(e, context->el | CONTEXT_AARCH64_NON_SECURE | ids);
    if (ids & ETM_WITH_VMID) {
        put_bytes(e, context->vmid, 4);
    }
    if (ids & ETM_WITH_CONTEXT_ID) {
        put_bytes(e, context->context_id, 4);
    }
}

void etm_encode_exception(EtmEncoder *e, EtmException type,
                          uint64_t return_address)
{
    put(e, EXCEPTION);
    put(e, type << 1 | 1);
    etm_encode_address(e, return_address);
}

void etm_encode_exception_return(EtmEncoder *e)
{
    put(e, EXCEPTION_RETURN);
}

void etm_encode_events(EtmEncoder *e, unsigned events)
{
    put(e, EVENT | events);
}

void etm_encode_timestamp(EtmEncoder *e, uint64_t timestamp, uint64_t cycles)
{
    put(e, e->cycle_threshold ? TIMESTAMP_WITH_CYCLES : TIMESTAMP);
    put_continued(e, timestamp, timestamp ^ e->timestamp);
    e->timestamp = timestamp;
    if (e->cycle_threshold) {
        /* Zero stands for a count that is not known. */
        put_number(e, cycles > MAX_CYCLE_COUNT ? 0 : cycles);
    }
}

void etm_encode_cycle_count(EtmEncoder *e, uint64_t cycles)
{
    uint64_t excess = cycles - e->cycle_threshold;

    if (cycles > MAX_CYCLE_COUNT) {
        put(e, CYCLE_COUNT_UNKNOWN);
    } else if (excess < 4) {
        put(e, CYCLE_COUNT_3 + excess);
    } else if (excess < 16) {
        put(e, CYCLE_COUNT_2);
        put(e, excess);
    } else {
        put(e, CYCLE_COUNT_1);
        put_number(e, excess);
    }
}
