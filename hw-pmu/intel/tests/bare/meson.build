# SPDX-License-Identifier: GPL-2.0-or-later
# Tests of the x86 PMU that need ring 0 to themselves. Each is a firmware image.

bare_cc = [
  guest['x86_64']['cc'], '-O1', '-std=gnu11', '-Wall', '-Wextra', '-Werror',
  '-I' + meson.project_source_root(), '-DPROGRAM="bare"',
  '-ffreestanding', '-fno-pie', '-fno-stack-protector', '-fcf-protection=none',
  '-fno-toplevel-reorder', '-mno-red-zone', '-mgeneral-regs-only',
]
loops = meson.project_source_root() / 'guest-tests/x86'
bare_support = [
  'start.S', 'traps.S', 'fragments.S',
  loops / 'loops.S', loops / 'loops.c', loops / 'tally.c',
  'buffer.c', 'generate.c', 'interrupts.c', 'machine.c', 'report.c',
]
bare_programs = [
  'alderlake.c', 'alderlake-snapshot.c',
  'bts.c', 'counting.c', 'lbr.c', 'misuse.c', 'overflow.c', 'pebs.c', 'pt-output.c',
  'pt-packets.c', 'random-programs.c', 'registers.c', 'reset.c', 'skid.c', 'snapshot.c',
  'topdown.c', 'without-trace.c',
]

bare_objects = []
roms = {}
foreach source : bare_support + bare_programs
  object = custom_target(
    input: source,
    output: '@PLAINNAME@.o',
    depfile: '@PLAINNAME@.d',
    command: [bare_cc, '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'],
  )
  if source in bare_support
    bare_objects += object
  else
    name = source.replace('.c', '')
    roms += {
      name: custom_target(
        input: ['rom.ld', bare_objects, object],
        output: name + '.rom',
        build_by_default: true,
        command: [
          bare_cc, '-nostdlib', '-static', '-no-pie', '-Wl,--build-id=none',
          '-T', '@INPUT@', '-o', '@OUTPUT@',
        ],
      ),
    }
  endif
endforeach

bare_run = find_program('run')
bare_tests = {
  'skid': ['boot', roms['skid'], '-global', 'icelake-pmu.pmi-skid=17'],
  'reset': ['boot', roms['reset'], '-action', 'reboot=reset'],
  'differential': ['compare', roms['random-programs']],
  'diagnostics': ['diagnose', roms['misuse']],
  'pt-diagnostics': ['diagnose_trace', roms['pt-output']],
  'without-trace': [
    'boot', roms['without-trace'], '-global', 'icelake-pmu.pt=off', '-global', 'icelake-pmu.bts=off',
  ],
  'properties': ['refuse', roms['topdown']],
  'snapshot': ['snapshot', roms['snapshot']],
  'released-snapshot': ['released', roms['snapshot'], 'x86_64-1'],
}
foreach name : [
  'bts', 'counting', 'lbr', 'misuse', 'overflow', 'pebs', 'pt-output', 'pt-packets',
  'registers', 'topdown',
]
  bare_tests += {
    name: ['boot', roms[name]],
    name + '-icount': ['boot', roms[name], '-icount', '0'],
  }
endforeach
foreach name, arguments : bare_tests
  test(
    'icelake-bare-' + name,
    bare_run,
    args: arguments,
    env: test_env,
    protocol: 'tap',
    suite: ['guest', 'devices'],
    timeout: 300,
  )
endforeach

# Only CPU 0 runs.
foreach kind, pmu : {'p-core': 'alderlake-pmu', 'e-core': 'alderlake-pmu,e-cores=2'}
  foreach name, arguments : {
    'own': ['boot', roms['alderlake']],
    'own-icount': ['boot', roms['alderlake'], '-icount', '0'],
    'differential': ['compare', roms['random-programs']],
    'snapshot': ['snapshot', roms['alderlake-snapshot']],
    'released-snapshot': ['released', roms['alderlake-snapshot'], f'@kind@-1'],
  } + (kind == 'p-core' ? {'mixes': ['refuse_mixes', roms['alderlake-snapshot']]} : {})
    test(
      f'alderlake-bare-@kind@-@name@',
      find_program('env'),
      args: ['PMU=' + pmu, bare_run.full_path(), arguments],
      env: test_env,
      protocol: 'tap',
      suite: ['guest', 'devices'],
      timeout: 300,
    )
  endforeach
endforeach
