# SPDX-License-Identifier: GPL-2.0-or-later

test(
  'trace-truth',
  executable('truth', 'truth.c', dependencies: drive),
  env: test_env,
  protocol: 'tap',
  suite: 'guest',
  timeout: 900,
)

fuzzers += {
  'truth': decoding + {
    'sources': [files('fuzz-truth.c'), truth_match_sources, truth_format_sources],
    'args': [
      '-dict=' + meson.current_source_dir() / 'fuzz-truth.dict',
      '-seed_inputs=' + meson.current_source_dir() / 'fuzz-truth.seed',
    ],
  },
}
