/*
 * Property tests: random packets from several sources go through the encoder
 * and the formatter into libopencsd, and must come back as they went in.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib.h>
#include <inttypes.h>

#include "cpu-model/flow.h"
#include "hw-coresight/etm/packets.h"
#include "hw-coresight/formatter.h"
#include "trace-truth/check/decoder.h"

#define SOURCES 3
#define SEEDS 20
#define PACKETS 6000
#define WRAP_POINTS 25

typedef struct Sync {
    unsigned item;
    size_t offset; /* none of it lies before this offset in the frames */
} Sync;

typedef struct Source {
    uint8_t id;
    uint32_t threshold;
    EtmEncoder encoder;
    uint64_t address;
    uint64_t timestamp;
    GPtrArray *items; /* what was sent, in words */
    GArray *syncs;
} Source;

typedef struct Run {
    GRand *rand;
    Source sources[SOURCES];
    Formatter formatter;
    GByteArray *frames;
} Run;

#define ITEM(items, ...) g_ptr_array_add(items, g_strdup_printf(__VA_ARGS__))
#define ADDRESS "address %" PRIx64
#define CONTEXT "el %u context %x vmid %x"
#define TIMESTAMP "timestamp %" PRIx64 " cycles %u"

static uint32_t below(Run *run, int32_t limit)
{
    return g_rand_int_range(run->rand, 0, limit);
}

/* A number whose width is random too, up to @bits. */
static uint64_t any_width(Run *run, int bits)
{
    uint64_t value =
        (uint64_t)g_rand_int(run->rand) << 32 | g_rand_int(run->rand);

    return value >> (63 - below(run, bits));
}

static uint64_t next_address(Run *run, Source *s)
{
    if (below(run, 4) == 0) {
        s->address = s->encoder.addresses[below(run, ETM_ADDRESS_HISTORY)];
    } else {
        s->address ^= any_width(run, 64) & ~UINT64_C(3);
    }
    return s->address;
}

static void send_position(Run *run, Source *s)
{
    EtmContext context = {below(run, 3), any_width(run, 32),
                          any_width(run, 32)};
    unsigned ids = below(run, 4) * ETM_WITH_VMID;

    etm_encode_address_context(&s->encoder, next_address(run, s), &context,
                               ids);
    ITEM(s->items, ADDRESS, s->address);
    ITEM(s->items, CONTEXT, context.el,
         ids & ETM_WITH_CONTEXT_ID ? context.context_id : 0,
         ids & ETM_WITH_VMID ? context.vmid : 0);
}

static void send_sync(Run *run, Source *s)
{
    Sync sync = {s->items->len, run->frames->len};

    g_array_append_val(s->syncs, sync);
    etm_encode_sync(&s->encoder, s->threshold);
    ITEM(s->items, "sync");
    ITEM(s->items, "info %u", s->threshold);
    send_position(run, s);
}

static void send_atoms(Run *run, Source *s)
{
    static const uint32_t percent_taken[] = {5, 50, 97};
    uint32_t percent = percent_taken[below(run, 3)];
    uint64_t atoms = ATOMS_EMPTY;

    for (unsigned count = below(run, 64); count > 0; count--) {
        bool taken = below(run, 100) < percent;

        atoms = atoms << 1 | taken;
        ITEM(s->items, "%c", taken ? 'E' : 'N');
    }
    etm_encode_atoms(&s->encoder, atoms);
}

/* A count that does not fit the counter arrives as 0. */
static unsigned visible_cycles(uint64_t cycles)
{
    return cycles >> ETM_CYCLE_COUNT_BITS ? 0 : cycles;
}

static void send_timestamp(Run *run, Source *s)
{
    uint64_t cycles = s->threshold ? any_width(run, 22) : 0;

    s->timestamp += any_width(run, 64);
    etm_encode_timestamp(&s->encoder, s->timestamp, cycles);
    ITEM(s->items, TIMESTAMP, s->timestamp, visible_cycles(cycles));
}

static void send_rare_packet(Run *run, Source *s)
{
    unsigned value = 1 + below(run, 15);

    switch (below(run, 6)) {
    case 0:
        etm_encode_exception(&s->encoder, value, next_address(run, s));
        ITEM(s->items, "exception %u", value);
        ITEM(s->items, ADDRESS, s->address);
        break;
    case 1:
        etm_encode_exception_return(&s->encoder);
        ITEM(s->items, "return");
        break;
    case 2:
        etm_encode_events(&s->encoder, value);
        ITEM(s->items, "events %u", value);
        break;
    case 3:
        etm_encode_trace_on(&s->encoder);
        ITEM(s->items, "on");
        break;
    case 4:
        send_position(run, s);
        break;
    default:
        if (value < 3) {
            etm_encode_overflow(&s->encoder);
            ITEM(s->items, "overflow");
        }
        if (value < 6) {
            send_sync(run, s);
        }
    }
}

static void send_packet(Run *run, Source *s)
{
    uint64_t cycles = s->threshold + any_width(run, 22);

    switch (below(run, 5)) {
    case 0:
        send_atoms(run, s);
        break;
    case 1:
        etm_encode_address(&s->encoder, next_address(run, s));
        ITEM(s->items, ADDRESS, s->address);
        break;
    case 2:
        send_timestamp(run, s);
        break;
    case 3:
        if (s->threshold) {
            etm_encode_cycle_count(&s->encoder, cycles);
            ITEM(s->items, "cycles %u", visible_cycles(cycles));
        }
        break;
    default:
        send_rare_packet(run, s);
    }
}

static void format(Run *run, Source *s, bool flush)
{
    uint8_t frames[FORMATTED_SIZE(ETM_BUFFER_SIZE) + FRAME_SIZE];
    size_t size = formatter_put(&run->formatter, s->id, s->encoder.bytes,
                                s->encoder.length, frames);

    g_assert_cmpuint(size, <=, FORMATTED_SIZE(s->encoder.length));
    size += flush ? formatter_flush(&run->formatter, frames + size) : 0;
    g_byte_array_append(run->frames, frames, size);
    s->encoder.length = 0;
}

static void generate(Run *run, unsigned seed)
{
    *run = (Run){g_rand_new_with_seed(seed), .frames = g_byte_array_new()};
    for (unsigned i = 0; i < SOURCES; i++) {
        Source *s = &run->sources[i];

        s->id = 1 + i * 37 + below(run, 37);
        s->threshold = i ? 4 + below(run, 4092) : 0;
        s->items = g_ptr_array_new_with_free_func(g_free);
        s->syncs = g_array_new(false, false, sizeof(Sync));
        send_sync(run, s);
        format(run, s, false);
    }
    for (unsigned i = 0; i < PACKETS; i++) {
        Source *s = &run->sources[below(run, SOURCES)];

        send_packet(run, s);
        format(run, s, i == PACKETS - 1 || below(run, 20) == 0);
    }
}

static void release(Run *run)
{
    for (unsigned i = 0; i < SOURCES; i++) {
        g_ptr_array_unref(run->sources[i].items);
        g_array_unref(run->sources[i].syncs);
    }
    g_byte_array_unref(run->frames);
    g_rand_free(run->rand);
}

static void take_packet(void *items, const ocsd_etmv4_i_pkt *p)
{
    switch (p->type) {
    case ETM4_PKT_I_NOTSYNC:
    case ETM4_PKT_I_INCOMPLETE_EOT: /* what is left when there was no sync */
        break;
    case ETM4_PKT_I_ASYNC:
        ITEM(items, "sync");
        break;
    case ETM4_PKT_I_TRACE_INFO:
        ITEM(items, "info %u",
             p->trace_info.bits.cc_enabled ? p->cc_threshold : 0);
        break;
    case ETM4_PKT_I_ATOM_F1:
    case ETM4_PKT_I_ATOM_F2:
    case ETM4_PKT_I_ATOM_F3:
    case ETM4_PKT_I_ATOM_F4:
    case ETM4_PKT_I_ATOM_F5:
    case ETM4_PKT_I_ATOM_F6:
        for (unsigned i = 0; i < p->atom.num; i++) {
            ITEM(items, "%c", p->atom.En_bits >> i & 1 ? 'E' : 'N');
        }
        break;
    case ETM4_PKT_I_ADDR_MATCH:
    case ETM4_PKT_I_ADDR_S_IS0:
    case ETM4_PKT_I_ADDR_L_32IS0:
    case ETM4_PKT_I_ADDR_L_64IS0:
        ITEM(items, ADDRESS, p->v_addr.val);
        break;
    case ETM4_PKT_I_ADDR_CTXT_L_32IS0:
    case ETM4_PKT_I_ADDR_CTXT_L_64IS0:
        g_assert_true(p->context.SF && p->context.NS);
        ITEM(items, ADDRESS, p->v_addr.val);
        ITEM(items, CONTEXT, p->context.EL,
             p->context.updated_c ? p->context.ctxtID : 0,
             p->context.updated_v ? p->context.VMID : 0);
        break;
    case ETM4_PKT_I_TIMESTAMP:
        ITEM(items, TIMESTAMP, p->ts.timestamp,
             p->pkt_valid.bits.cc_valid ? p->cycle_count : 0);
        break;
    case ETM4_PKT_I_CCNT_F1:
    case ETM4_PKT_I_CCNT_F2:
    case ETM4_PKT_I_CCNT_F3:
        ITEM(items, "cycles %u", p->cycle_count);
        break;
    case ETM4_PKT_I_EXCEPT:
        g_assert_cmpuint(p->exception_info.addr_interp, ==, 1);
        ITEM(items, "exception %u", p->exception_info.exceptionType);
        break;
    case ETM4_PKT_I_EXCEPT_RTN:
        ITEM(items, "return");
        break;
    case ETM4_PKT_I_EVENT:
        ITEM(items, "events %u", p->event_val);
        break;
    case ETM4_PKT_I_TRACE_ON:
        ITEM(items, "on");
        break;
    case ETM4_PKT_I_OVERFLOW:
        ITEM(items, "overflow");
        break;
    default:
        ITEM(items, "unexpected packet %x", p->type);
    }
}

/* From @offset on, OpenCSD must give back all that follows the next sync. */
static void check_from(const Run *run, const Source *s, size_t offset)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    Decoder decoder = {
        .registers = {0x8cd0, s->id, 0x28000ca1, 0x4100f440, 0x30001088},
        .opaque = items,
        .packet = take_packet,
    };
    unsigned first;

    g_assert_true(decoder_run(&decoder, run->frames->data + offset,
                              run->frames->len - offset));
    g_assert_cmpuint(items->len, <=, s->items->len);
    first = s->items->len - items->len;
    for (unsigned i = 0; i < items->len; i++) {
        g_assert_cmpstr(items->pdata[i], ==, s->items->pdata[first + i]);
    }
    for (unsigned i = 0; i < s->syncs->len; i++) {
        const Sync *sync = &g_array_index(s->syncs, Sync, i);

        g_assert_true(sync->offset < offset || sync->item >= first);
    }
}

static void test_round_trip(void)
{
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        Run run;

        generate(&run, seed);
        for (unsigned i = 0; i < SOURCES; i++) {
            check_from(&run, &run.sources[i], 0);
        }
        release(&run);
    }
}

static void test_wrap(void)
{
    for (unsigned seed = SEEDS; seed < 2 * SEEDS; seed++) {
        Run run;

        generate(&run, seed);
        for (unsigned i = 0; i < WRAP_POINTS; i++) {
            size_t frame = below(&run, (int32_t)run.frames->len / FRAME_SIZE);

            check_from(&run, &run.sources[i % SOURCES], frame * FRAME_SIZE);
        }
        release(&run);
    }
}

/* The sizes are those of the architecture's shortest forms. */
static void test_compression(void)
{
    static const struct {
        uint64_t address;
        unsigned size;
    } addresses[] = {
        {0xffff800000001000, 1}, {0xffff8000000011fc, 2},
        {0xffff80000001f000, 3}, {0xffff8000000011fc, 1},
        {0xffff8000f0000000, 5}, {0x0000aaaa00000000, 9},
    };
    EtmEncoder e = {0};

    etm_encode_address_context(&e, addresses[0].address, &(EtmContext){0}, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(addresses); i++) {
        e.length = 0;
        etm_encode_address(&e, addresses[i].address);
        g_assert_cmpuint(e.length, ==, addresses[i].size);
    }
    e.length = 0;
    etm_encode_atoms(&e, (UINT64_C(1) << 49) - 1);
    g_assert_cmpmem(e.bytes, e.length, "\xd4\xd4", 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/packets/round-trip", test_round_trip);
    g_test_add_func("/packets/wrap", test_wrap);
    g_test_add_func("/packets/compression", test_compression);
    return g_test_run();
}
