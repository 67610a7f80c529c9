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
#include <string.h>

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

/* The lowest @count bytes of @value, of which there are eight. */
static void etm_put_bytes(EtmEncoder *e, uint64_t value, unsigned count)
{
    uint32_t length = e->length;

    value = GUINT64_TO_LE(value);
    memcpy(e->bytes + length, &value, sizeof(value));
    e->length = length + count;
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
    etm_put_bytes(e, 0, sizeof(uint64_t));
    etm_put_bytes(e, 0, ASYNC_ZEROS - sizeof(uint64_t));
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

typedef struct AtomPacket {
    uint8_t header;
    uint8_t count;
} AtomPacket;

/*
 * The packet for the oldest of @count atoms, which start at bit 63 of @atoms
 * and are followed by zeros.
 */
static AtomPacket etm_choose_atom_packet(uint64_t atoms, unsigned count)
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
        return (AtomPacket){PKT_ATOM_F6_N + taken - 3, taken + 1};
    }
    if (taken >= 4) {
        return (AtomPacket){PKT_ATOM_F6_E + taken - 4, taken};
    }
    if (count >= 5 && fives[atoms >> 59]) {
        return (AtomPacket){fives[atoms >> 59], 5};
    }
    if (count >= 4 && fours[atoms >> 60]) {
        return (AtomPacket){fours[atoms >> 60], 4};
    }
    count = MIN(count, 3);
    return (AtomPacket){short_forms[count] + reversed[atoms >> 61], count};
}

/*
 * The host cannot foresee those choices, so they are made in advance: all the
 * packets of a short word, and the first packet of any word that starts with
 * so many atoms, unless they are all taken.
 */
#define SHORT_ATOMS 8

static struct {
    uint32_t bytes : 24, length : 8;
} short_words[2 << SHORT_ATOMS];

static AtomPacket first_packets[1 << SHORT_ATOMS];

__attribute__((constructor)) static void etm_tabulate_atoms(void)
{
    for (uint64_t word = 1; word < G_N_ELEMENTS(short_words); word++) {
        for (unsigned left = 63 - __builtin_clzll(word); left > 0;) {
            AtomPacket packet =
                etm_choose_atom_packet(word << (64 - left), left);

            short_words[word].bytes |= packet.header
                                       << 8 * short_words[word].length++;
            left -= packet.count;
        }
    }
    for (uint64_t start = 0; start + 1 < G_N_ELEMENTS(first_packets); start++) {
        first_packets[start] =
            etm_choose_atom_packet(start << (64 - SHORT_ATOMS), SHORT_ATOMS);
    }
}

/* Send packets until the word is short, and return it. */
G_GNUC_NO_INLINE static uint64_t etm_shorten_atoms(EtmEncoder *e,
                                                   uint64_t atoms)
{
    unsigned left = 63 - __builtin_clzll(atoms);
    uint8_t *end = e->bytes + e->length;

    while (left > SHORT_ATOMS) {
        uint64_t oldest_first = atoms << (64 - left);
        AtomPacket packet = first_packets[oldest_first >> (64 - SHORT_ATOMS)];

        if (!packet.count) {
            packet = etm_choose_atom_packet(oldest_first, left);
        }
        *end++ = packet.header;
        left -= packet.count;
    }
    e->length = end - e->bytes;
    return (atoms & ((1u << left) - 1)) | 1u << left;
}

void etm_encode_atoms(EtmEncoder *e, uint64_t atoms)
{
    if (atoms >= G_N_ELEMENTS(short_words)) {
        atoms = etm_shorten_atoms(e, atoms);
    }
    etm_put_bytes(e, short_words[atoms].bytes, short_words[atoms].length);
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

/* What follows the header of a long address. */
static uint64_t etm_long_address(uint64_t address)
{
    return (address >> 2 & 0x7f) | (address >> 9 & 0x7f) << 8 |
           (address & ~UINT64_C(0xffff));
}

/* A bit for each entry of the history that holds @address. */
static unsigned etm_address_matches(const EtmEncoder *e, uint64_t address)
{
    unsigned matches = (e->addresses[0] == address) |
                       (e->addresses[1] == address) << 1 |
                       (e->addresses[2] == address) << 2;

    return matches & ((1u << e->addresses_known) - 1);
}

/* The form comes from tables, since the host could not foresee a branch. */
void etm_encode_address(EtmEncoder *e, uint64_t address)
{
    static const struct {
        uint8_t header, size;
    } forms[] = {
        {PKT_ADDR_MATCH, 0},   {PKT_ADDR_MATCH + 1, 0}, {PKT_ADDR_MATCH + 2, 0},
        {PKT_ADDR_S_IS0, 1},   {PKT_ADDR_S_IS0, 2},     {PKT_ADDR_L_32IS0, 4},
        {PKT_ADDR_L_64IS0, 8},
    };
    uint64_t changed = etm_new_bits(e, address);
    unsigned reach = !!(changed >> 9) + !!(changed >> 17) + !!(changed >> 32);
    unsigned form = __builtin_ctz(etm_address_matches(e, address) |
                                  1u << (ETM_ADDRESS_HISTORY + reach));
    /* A short address of two bytes says so, and has bit 16 in its second. */
    uint64_t second = (CONTINUES | (address >> 16 & 1) << 15) & -(reach == 1);

    etm_remember_address(e, address);
    etm_put_bytes(e, forms[form].header, 1);
    etm_put_bytes(e, etm_long_address(address) | second, forms[form].size);
}

__attribute__((flatten)) void etm_encode_jump(EtmEncoder *e, uint64_t atoms,
                                              uint64_t address)
{
    etm_encode_atoms(e, atoms);
    etm_encode_address(e, address);
}

void etm_encode_address_context(EtmEncoder *e, uint64_t address,
                                const EtmContext *context, unsigned ids)
{
    bool is_64 = etm_new_bits(e, address) >> 32;

    etm_put_byte(e, is_64 ? PKT_ADDR_CTXT_L_64IS0 : PKT_ADDR_CTXT_L_32IS0);
    etm_put_bytes(e, etm_long_address(address), is_64 ? 8 : 4);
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
