/*
 * Notes: what a device has to tell the user. A note is a line "DEVICE: TEXT" in
 * QEMU's log, unless a program has asked for the form of note-format.h. Any
 * thread may make one.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_COMMON_NOTE_H
#define HW_COMMON_NOTE_H

#include "qemu/host-utils.h"

/* A rule is noted when it is broken for the 1st, 256th, 65536th... time. */
static inline bool note_is_due(uint64_t times)
{
    return is_power_of_2(times) && ctz64(times) % 8 == 0;
}

/* For -d guest_errors. */
G_GNUC_PRINTF(2, 3)
void note_misuse(const char *device, const char *format, ...);

/*
 * Count in @times that @part of a device broke a @rule, and note the @message
 * if that is due. The rule's address is its key. The caller guards the table.
 */
void note_broken_rule(GHashTable *times, const char *device, const char *part,
                      const char *rule, const char *message);

/* These two are for -d unimp. A note that was made before is not repeated. */
void note_limit(const char *device, const char *text);
void note_event(const char *device, uint32_t code, uint64_t response);

/* This is always logged. */
void note_data_lost(const char *device, const char *text);

#endif
