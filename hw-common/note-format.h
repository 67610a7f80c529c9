/*
 * Notes in the form meant for a program. With QEMU's trace event NOTE_EVENT on,
 * each note is one line: that name, a space, and a JSON object with these
 * members.
 *
 *   kind      one of the NOTE_KIND values
 *   device    the name of the device
 *   text      the note in words. Nothing may depend on them
 *   code      for NOTE_KIND_EVENT: the event's code
 *   response  the same: what an offcore event selects, or else 0
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_COMMON_NOTE_FORMAT_H
#define HW_COMMON_NOTE_FORMAT_H

#define NOTE_EVENT "perfboard_note"

#define NOTE_KIND_MISUSE "misuse"       /* the guest broke a rule */
#define NOTE_KIND_LIMIT "limit"         /* it used what is not modelled */
#define NOTE_KIND_EVENT "event"         /* it enabled an event that counts 0 */
#define NOTE_KIND_DATA_LOST "data-lost" /* a write did not reach the host */

#endif
