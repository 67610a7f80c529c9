# SPDX-License-Identifier: GPL-2.0-or-later
# Our build and QEMU's both read this file, so it holds only lists.

truth_format_sources = files(
  'format/image.c',
  'format/snapshot.c',
)

truth_record_sources = files(
  'record/record.c',
)

truth_match_sources = files(
  'check/match.c',
  'check/step.c',
)

truth_decoder_sources = files(
  'check/decoder.c',
)

truth_main_sources = files(
  'check/main.c',
)
