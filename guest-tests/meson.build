# SPDX-License-Identifier: GPL-2.0-or-later
# Programs for the guests. Meson has one compiler a build, so custom targets
# call the guests' own. docs/testing.md says how to add a test.

pattern_data = files('lib/patterns.c')

subdir('x86')
subdir('arm')
subdir('changes')
subdir('lifecycle')
subdir('soak')
subdir('system')
subdir('textbook')

harness_sources = files('lib/event.c', 'lib/harness.c', 'lib/system.c')

guest_flags = [
  '-O2', '-g', '-pthread', '-std=gnu11', '-D_GNU_SOURCE',
  '-Wall', '-Wextra', '-Werror',
  '-I' + meson.project_source_root(),
  '-I' + meson.project_build_root(),
]

guest = {}
foreach arch : arches
  cc = custom_target(
    output: 'cc-' + arch,
    command: [steps / 'guest-cc', arch, '@OUTPUT@'],
    kwargs: cached_step,
  )

  units = [{'name': 'init', 'sources': init_sources}]
  units += {'name': 'harness', 'sources': harness_sources}
  foreach program : guest_programs
    if arch in program['arches']
      units += program
    endif
  endforeach

  objects = {}
  programs = []
  foreach unit : units
    name = unit['name']
    flags = guest_flags + unit.get('flags', [])
    own = []
    foreach source : unit['sources']
      object = '@0@-@1@-@2@'.format(arch, name, own.length())
      own += custom_target(
        input: source,
        output: object + '.o',
        depfile: object + '.d',
        command: [
          cc, flags, '-DPROGRAM="@0@"'.format(name),
          '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
        ],
      )
    endforeach
    objects += {name: own}
    if 'arches' in unit
      programs += custom_target(
        input: own + (unit.get('harness', true) ? objects['harness'] : []),
        output: arch + '-' + name,
        command: [cc, '@INPUT@', flags, '-o', '@OUTPUT@'],
      )
    endif
  endforeach

  others = []
  foreach entry : guest_files
    if arch in entry['arches']
      others += entry['files']
    endif
  endforeach
  guest += {arch: {'cc': cc, 'init': objects['init'], 'tests': programs + others}}
endforeach
