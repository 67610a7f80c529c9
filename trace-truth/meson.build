# SPDX-License-Identifier: GPL-2.0-or-later
# Our build and QEMU's both read this file, so it holds only lists.

truth_format_sources = files(
  'format/image.c',
  'format/snapshot.c',
)

truth_record_sources = files(
  'record/output.c',
  'record/pt.c',
  'record/record.c',
)

truth_match_sources = files(
  'check/match.c',
  'check/step.c',
)

truth_decoder_sources = files(
  'check/decoder.c',
)

truth_pt_decoder_sources = files(
  'check/pt-decoder.c',
)

truth_main_sources = files(
  'check/follow-etm.c',
  'check/follow-pt.c',
  'check/main.c',
)
