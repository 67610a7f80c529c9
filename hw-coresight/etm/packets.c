/*
 * Trace elements go out as packets: a header byte, and for most a payload. An
 * address or a timestamp carries only the low bits in which it differs from the
 * last. One atom packet holds up to 24 atoms, in one of six formats.
 *
 * This trace unit does not speculate, so there are no commit fields. Every
 * address is in instruction set 0, which is A64. The headers have OpenCSD's
 * short names.
 *
 * Arm Embedded Trace Macrocell Architecture Specification, ETMv4 (IHI 0064):
 * "Descriptions of Trace Protocols".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/etm/packets.h"

#include <glib.h>

enum {
    PKT_EXTENSION = 0x00,
    PKT_TRACE_INFO = 0x01,
    PKT_TIMESTAMP = 0x02,
    PKT_TIMESTAMP_CC = 0x03,
    PKT_TRACE_ON = 0x04,
    PKT_EXCEPT = 0x06,
    PKT_EXCEPT_RTN = 0x07,
    PKT_CCNT_F2 = 0x0c,
    PKT_CCNT_F1 = 0x0e,
    PKT_CCNT_F1_UNKNOWN = 0x0f,
    PKT_CCNT_F3 = 0x10,
    PKT_EVENT = 0x70,
    PKT_ADDR_CTXT_L_32IS0 = 0x82,
    PKT_ADDR_CTXT_L_64IS0 = 0x85,
    PKT_ADDR_MATCH = 0x90,
    PKT_ADDR_S_IS0 = 0x95,
    PKT_ADDR_L_32IS0 = 0x9a,
    PKT_ADDR_L_64IS0 = 0x9d,
    PKT_ATOM_F6_E = 0xc0,
    PKT_ATOM_F5_NNNNN = 0xd5,
    PKT_ATOM_F5_NENEN = 0xd6,
    PKT_ATOM_F5_ENENE = 0xd7,
    PKT_ATOM_F2 = 0xd8,
    PKT_ATOM_F4_NEEE = 0xdc,
    PKT_ATOM_F4_NNNN = 0xdd,
    PKT_ATOM_F4_NENE = 0xde,
    PKT_ATOM_F4_ENEN = 0xdf,
    PKT_ATOM_F6_N = 0xe0,
    PKT_ATOM_F5_NEEEE = 0xf5,
    PKT_ATOM_F1 = 0xf6,
    PKT_ATOM_F3 = 0xf8,
};

#define CONTINUES 0x80
#define ASYNC_ZEROS 11
#define ASYNC_END 0x80
#define EXTENSION_OVERFLOW 0x05
#define PLCTL_INFO 0x01
#define PLCTL_CYCT 0x08
#define INFO_CC_ENABLED 0x01
#define CONTEXT_SF 0x10 /* AArch64 */
#define CONTEXT_NS 0x20
#define EXCEPTION_E0 0x01 /* the return address follows */
#define EXCEPTION_TYPE_SHIFT 1
#define ATOM_F6_LONGEST 24
#define MAX_CYCLE_COUNT ((1u << ETM_CYCLE_COUNT_BITS) - 1)

static void etm_put_byte(EtmEncoder *e, uint8_t byte)
{
    e->bytes[e->length++] = byte;
}

static void etm_put_bytes(EtmEncoder *e, uint64_t value, unsigned count)
{
    for (; count > 0; count--, value >>= 8) {
        etm_put_byte(e, value);
    }
}

/* Seven bits a byte, until no bit of @wanted is left. A ninth has eight. */
static void etm_put_continued(EtmEncoder *e, uint64_t value, uint64_t wanted)
{
    unsigned count = 0;

    for (; count < 8 && wanted >= CONTINUES;
         count++, value >>= 7, wanted >>= 7) {
        etm_put_byte(e, value | CONTINUES);
    }
    etm_put_byte(e, count < 8 ? value & ~CONTINUES : value);
}

static void etm_put_number(EtmEncoder *e, uint32_t value)
{
    etm_put_continued(e, value, value);
}

void etm_encode_sync(EtmEncoder *e, uint32_t cycle_threshold)
{
    etm_put_bytes(e, 0, ASYNC_ZEROS);
    etm_put_byte(e, ASYNC_END);
    etm_put_byte(e, PKT_TRACE_INFO);
    if (cycle_threshold) {
        etm_put_byte(e, PLCTL_INFO | PLCTL_CYCT);
        etm_put_byte(e, INFO_CC_ENABLED);
        etm_put_number(e, cycle_threshold);
    } else {
        etm_put_byte(e, PLCTL_INFO);
        etm_put_byte(e, 0);
    }
    e->cycle_threshold = cycle_threshold;
    e->addresses_known = 0;
    e->timestamp = 0;
}

void etm_encode_trace_on(EtmEncoder *e)
{
    etm_put_byte(e, PKT_TRACE_ON);
}

void etm_encode_overflow(EtmEncoder *e)
{
    etm_put_byte(e, PKT_EXTENSION);
    etm_put_byte(e, EXTENSION_OVERFLOW);
}

/*
 * Send one packet for the oldest of @count atoms, which start at bit 63 of
 * @atoms and are followed by zeros. Return how many it holds.
 */
static unsigned etm_put_atom_packet(EtmEncoder *e, uint64_t atoms,
                                    unsigned count)
{
    static const uint8_t fives[32] = {
        [0b00000] = PKT_ATOM_F5_NNNNN,
        [0b01010] = PKT_ATOM_F5_NENEN,
        [0b10101] = PKT_ATOM_F5_ENENE,
        [0b01111] = PKT_ATOM_F5_NEEEE,
    };
    static const uint8_t fours[16] = {
        [0b0111] = PKT_ATOM_F4_NEEE,
        [0b0000] = PKT_ATOM_F4_NNNN,
        [0b0101] = PKT_ATOM_F4_NENE,
        [0b1010] = PKT_ATOM_F4_ENEN,
    };
    static const uint8_t reversed[8] = {0, 4, 2, 6, 1, 5, 3, 7};
    static const uint8_t short_forms[] = {0, PKT_ATOM_F1, PKT_ATOM_F2,
                                          PKT_ATOM_F3};
    unsigned taken = MIN(__builtin_clzll(~atoms), ATOM_F6_LONGEST);

    if (taken >= 3 && taken < count && taken < ATOM_F6_LONGEST) {
        etm_put_byte(e, PKT_ATOM_F6_N + taken - 3);
        return taken + 1;
    }
    if (taken >= 4) {
        etm_put_byte(e, PKT_ATOM_F6_E + taken - 4);
        return taken;
    }
    if (count >= 5 && fives[atoms >> 59]) {
        etm_put_byte(e, fives[atoms >> 59]);
        return 5;
    }
    if (count >= 4 && fours[atoms >> 60]) {
        etm_put_byte(e, fours[atoms >> 60]);
        return 4;
    }
    count = MIN(count, 3);
    etm_put_byte(e, short_forms[count] + reversed[atoms >> 61]);
    return count;
}

void etm_encode_atoms(EtmEncoder *e, uint64_t atoms)
{
    for (unsigned left = 63 - __builtin_clzll(atoms); left > 0;) {
        left -= etm_put_atom_packet(e, atoms << (64 - left), left);
    }
}

static void etm_remember_address(EtmEncoder *e, uint64_t address)
{
    e->addresses[2] = e->addresses[1];
    e->addresses[1] = e->addresses[0];
    e->addresses[0] = address;
    e->addresses_known = MIN(e->addresses_known + 1, ETM_ADDRESS_HISTORY);
}

/* The bits of @address that the last address does not supply. */
static uint64_t etm_new_bits(const EtmEncoder *e, uint64_t address)
{
    return e->addresses_known ? address ^ e->addresses[0] : UINT64_MAX;
}

static void etm_put_long_address(EtmEncoder *e, uint64_t address,
                                 uint8_t header_32, uint8_t header_64)
{
    bool is_64 = etm_new_bits(e, address) >> 32;

    etm_put_byte(e, is_64 ? header_64 : header_32);
    etm_put_byte(e, (address >> 2) & ~CONTINUES);
    etm_put_byte(e, (address >> 9) & ~CONTINUES);
    etm_put_bytes(e, address >> 16, is_64 ? 6 : 2);
}

static bool etm_put_address_match(EtmEncoder *e, uint64_t address)
{
    for (unsigned i = 0; i < ETM_ADDRESS_HISTORY; i++) {
        if (e->addresses[i] == address && i < e->addresses_known) {
            etm_put_byte(e, PKT_ADDR_MATCH + i);
            return true;
        }
    }
    return false;
}

static void etm_put_address(EtmEncoder *e, uint64_t address)
{
    uint64_t changed = etm_new_bits(e, address);

    if (changed >> 17) {
        etm_put_long_address(e, address, PKT_ADDR_L_32IS0, PKT_ADDR_L_64IS0);
    } else if (changed >> 9) {
        etm_put_byte(e, PKT_ADDR_S_IS0);
        etm_put_byte(e, (address >> 2) | CONTINUES);
        etm_put_byte(e, address >> 9);
    } else {
        etm_put_byte(e, PKT_ADDR_S_IS0);
        etm_put_byte(e, (address >> 2) & ~CONTINUES);
    }
}

void etm_encode_address(EtmEncoder *e, uint64_t address)
{
    if (!etm_put_address_match(e, address)) {
        etm_put_address(e, address);
    }
    etm_remember_address(e, address);
}

void etm_encode_address_context(EtmEncoder *e, uint64_t address,
                                const EtmContext *context, unsigned ids)
{
    etm_put_long_address(e, address, PKT_ADDR_CTXT_L_32IS0,
                         PKT_ADDR_CTXT_L_64IS0);
    etm_remember_address(e, address);
    etm_put_byte(e, context->el | CONTEXT_SF | CONTEXT_NS | ids);
    if (ids & ETM_WITH_VMID) {
        etm_put_bytes(e, context->vmid, 4);
    }
    if (ids & ETM_WITH_CONTEXT_ID) {
        etm_put_bytes(e, context->context_id, 4);
    }
}

void etm_encode_exception(EtmEncoder *e, ArmException type,
                          uint64_t return_address)
{
    etm_put_byte(e, PKT_EXCEPT);
    etm_put_byte(e, type << EXCEPTION_TYPE_SHIFT | EXCEPTION_E0);
    etm_encode_address(e, return_address);
}

void etm_encode_exception_return(EtmEncoder *e)
{
    etm_put_byte(e, PKT_EXCEPT_RTN);
}

void etm_encode_events(EtmEncoder *e, unsigned events)
{
    etm_put_byte(e, PKT_EVENT | events);
}

void etm_encode_timestamp(EtmEncoder *e, uint64_t timestamp, uint64_t cycles)
{
    etm_put_byte(e, e->cycle_threshold ? PKT_TIMESTAMP_CC : PKT_TIMESTAMP);
    etm_put_continued(e, timestamp, timestamp ^ e->timestamp);
    e->timestamp = timestamp;
    if (e->cycle_threshold) {
        /* Zero stands for a count that is not known. */
        etm_put_number(e, cycles > MAX_CYCLE_COUNT ? 0 : cycles);
    }
}

void etm_encode_cycle_count(EtmEncoder *e, uint64_t cycles)
{
    uint64_t excess = cycles - e->cycle_threshold;

    if (cycles > MAX_CYCLE_COUNT) {
        etm_put_byte(e, PKT_CCNT_F1_UNKNOWN);
    } else if (excess < 4) {
        etm_put_byte(e, PKT_CCNT_F3 + excess);
    } else if (excess < 16) {
        etm_put_byte(e, PKT_CCNT_F2);
        etm_put_byte(e, excess);
    } else {
        etm_put_byte(e, PKT_CCNT_F1);
        etm_put_number(e, excess);
    }
}
