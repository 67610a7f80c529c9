# SPDX-License-Identifier: GPL-2.0-or-later

foreach name : [
  'usage', 'status', 'run', 'share', 'interactive', 'catalogue', 'misuse',
  'exec', 'snapshot', 'host-perf', 'network', 'kernel-work',
]
  program = executable(name + '-test', name + '-test.c', dependencies: drive)
  settings = {'protocol': 'tap', 'env': test_env, 'timeout': 1200}
  test('launcher-' + name, program, suite: 'guest', kwargs: settings)
  if name in ['status', 'catalogue']
    test(
      f'launcher-@name@-on-stock',
      program,
      args: ['-m', 'slow', '-p', '/stock'],
      suite: 'slow',
      kwargs: settings,
    )
  endif
endforeach

test(
  'launcher-report',
  executable(
    'report-test',
    'report-test.c',
    link_with: launcher_library,
    dependencies: launcher_dependencies,
  ),
  protocol: 'tap',
  suite: 'unit',
)

foreach name : ['debian-kernels', 'install', 'own-tree', 'packages', 'sanitizers', 'soak']
  test(
    'launcher-' + name,
    files('slow' / name),
    protocol: 'tap',
    suite: 'slow',
    env: test_env,
    timeout: 7200,
  )
endforeach

module_seed = custom_target(
  input: 'fuzz-module.c',
  output: 'fuzz-module.ko',
  command: ['cc', '-c', '@INPUT@', '-o', '@OUTPUT@'],
)
seeds = [module_seed.full_path()]
foreach seed : ['boards/icelake.board', 'boards/coresight.board', 'guest-tests/x86/perf.tests']
  seeds += meson.project_source_root() / seed
endforeach

# The launcher frees nothing that it needs until its exit. With exceptions, a
# thread that ends early still frees the rest.
fuzzers += {
  'launcher': {
    'sources': [files('fuzz.c'), launcher_sources],
    'depends': [launcher_library, module_seed],
    'flags': ['-Dexit=refuse', '-fexceptions', '-larchive', '-lelf', '-lz'],
    'args': [
      '-detect_leaks=0', '-rss_limit_mb=4096', '-close_fd_mask=2',
      '-seed_inputs=' + ','.join(seeds),
      '-dict=' + meson.current_source_dir() / 'fuzz.dict',
    ],
    'env': {'ASAN_OPTIONS': 'detect_leaks=0'},
  },
}
