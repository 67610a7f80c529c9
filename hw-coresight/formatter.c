/*
 * A sink stores the trace of many sources in one buffer, so its formatter packs
 * it into frames of 16 bytes that say which source each byte came from.
 *
 * Odd bytes of a frame are data. An even byte is a new ID if its bit 0 is set,
 * and otherwise data whose own bit 0 has moved to the frame's last byte. Here
 * every frame opens with an ID, so that a wrapped buffer decodes from any
 * frame.
 *
 * Arm CoreSight SoC-400 Technical Reference Manual (DDI 0480): "ETB trace
 * capture and formatting". The CoreSight Architecture Specification has the
 * protocol.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/formatter.h"

#include <glib.h>
#include <string.h>

#define FLAGS (FRAME_SIZE - 1)
#define FRAME_DATA (FLAGS - 1) /* the bytes after its ID */
#define NULL_ID 0

static void formatter_set_flag(Formatter *f, unsigned position, unsigned bit)
{
    f->frame[FLAGS] |= bit << (position / 2);
}

static void formatter_put_data(Formatter *f, uint8_t byte)
{
    if (f->used % 2 == 0) {
        formatter_set_flag(f, f->used, byte & 1);
        byte &= ~1;
    }
    f->frame[f->used++] = byte;
}

/*
 * An ID needs an even position. At an odd one it swaps places with the data
 * before it, and its flag says that one more byte belongs to the old ID.
 */
static void formatter_put_id(Formatter *f, uint8_t id)
{
    unsigned even = f->used & ~1u;

    if (f->used != even) {
        f->frame[f->used] =
            f->frame[even] | ((f->frame[FLAGS] >> (even / 2)) & 1);
        formatter_set_flag(f, even, 1);
    }
    f->frame[even] = id << 1 | 1;
    f->used++;
    f->id = id;
}

static size_t formatter_take_frame_if_full(Formatter *f, uint8_t *out)
{
    if (f->used < FLAGS) {
        return 0;
    }
    memcpy(out, f->frame, FRAME_SIZE);
    memset(f, 0, sizeof(*f));
    return FRAME_SIZE;
}

/* A frame of one source's data, eight bytes at a time. */
static void formatter_fill_frame(uint8_t id, const uint8_t *data,
                                 uint8_t *frame)
{
    const uint64_t even_bits = UINT64_C(0x0001000100010001);
    const uint64_t gather = UINT64_C(0x0001000200040008);
    uint64_t halves[2], low, high, flags;

    memcpy(&halves[0], data, sizeof(*halves));
    memcpy(&halves[1], data + FRAME_DATA - sizeof(*halves), sizeof(*halves));
    low = GUINT64_FROM_LE(halves[0]) << 8;
    high = GUINT64_FROM_LE(halves[1]) >> 8;
    /* The product has those four bits side by side, from bit 48 on. */
    flags = ((low & even_bits) | (high & even_bits) << 4) * gather >> 48;
    halves[0] = GUINT64_TO_LE((low & ~even_bits) | id << 1 | 1);
    halves[1] = GUINT64_TO_LE((high & ~even_bits) | flags << 56);
    memcpy(frame, halves, FRAME_SIZE);
}

size_t formatter_put(Formatter *f, uint8_t id, const uint8_t *data,
                     size_t length, uint8_t *frames)
{
    size_t size = 0;

    for (size_t i = 0; i < length;) {
        if (f->used == 0 && length - i >= FRAME_DATA) {
            formatter_fill_frame(id, data + i, frames + size);
            i += FRAME_DATA;
            size += FRAME_SIZE;
        } else if (f->used == 0 || f->id != id) {
            formatter_put_id(f, id);
        } else {
            formatter_put_data(f, data[i++]);
        }
        size += formatter_take_frame_if_full(f, frames + size);
    }
    return size;
}

size_t formatter_flush(Formatter *f, uint8_t *frame)
{
    if (f->used == 0) {
        return 0;
    }
    formatter_put_id(f, NULL_ID);
    f->used = FLAGS;
    return formatter_take_frame_if_full(f, frame);
}
