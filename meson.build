# SPDX-License-Identifier: GPL-2.0-or-later
# The one build. scripts/build installs what it needs, and runs it.

project(
  'perfboard',
  'c',
  version: '0.1.0',
  license: 'GPL-2.0-or-later',
  meson_version: '>=1.0',
  default_options: [
    'buildtype=debugoptimized',
    'c_std=gnu11',
    'warning_level=2',
    'werror=true',
  ],
)
add_project_arguments('-D_GNU_SOURCE', language: 'c')

top = include_directories('.')
glib = dependency('glib-2.0')
arches = ['x86_64', 'aarch64']
steps = meson.project_source_root() / 'scripts/steps'

# The launcher finds all that it runs beside itself, here and once installed.
home = 'lib/perfboard'
foreach folder : ['boards', 'guest-kernel', 'scripts']
  run_command(
    'ln', '-sfn', meson.project_source_root() / folder,
    meson.project_build_root() / folder,
    check: true,
  )
  install_subdir(folder, install_dir: home)
endforeach
install_subdir('guest-system/image', install_dir: home / 'guest-system')
installed = {'build_by_default': true, 'install': true, 'install_dir': home}

# These steps keep their products in the user's cache, keyed by their inputs.
# They always run, and touch their outputs only if a key has changed.
cached_step = {'build_always_stale': true, 'console': true}

upstream = custom_target(
  output: ['versions.txt', 'qemu-plugin.h'],
  command: [steps / 'versions', '@OUTPUT@'],
  install: true,
  install_dir: [home, false],
  kwargs: cached_step,
)
qemu_include = upstream[1]

gio = dependency('gio-unix-2.0')
json = dependency('json-glib-1.0')

# The folders add to this, by name: sources, depends, and any flags, args and env.
fuzzers = {}

subdir('cpu-model')
subdir('hw-coresight')
subdir('hw-pmu')
subdir('hw-share')
subdir('trace-truth')

# The models without their QEMU devices, for host programs.
truth_sources = truth_format_sources + truth_record_sources
models_needs = [glib, dependency('threads')]
models_library = static_library(
  'models',
  [cpu_model_sources, intel_pmu_sources, arm_pmu_sources, coresight_sources, share_sources],
  truth_sources,
  include_directories: top,
  dependencies: models_needs,
)
models = declare_dependency(
  link_with: models_library,
  include_directories: top,
  dependencies: models_needs,
)

opencsd_library = meson.get_compiler('c').find_library('opencsd_c_api')
opencsd = declare_dependency(
  link_with: static_library('decoder', truth_decoder_sources, include_directories: top),
  dependencies: opencsd_library,
)

libipt_files = custom_target(
  output: ['libipt.a', 'intel-pt.h'],
  command: [steps / 'libipt', '@OUTPUT@'],
  kwargs: cached_step,
)
libipt = declare_dependency(
  sources: libipt_files[1],
  link_with: [
    static_library('pt-decoder', truth_pt_decoder_sources, libipt_files[1], include_directories: top),
    libipt_files[0],
  ],
)

qemu = {}
foreach arch : arches
  qemu += {
    arch: custom_target(
      output: 'qemu-system-' + arch,
      command: [steps / 'qemu', arch, '@OUTPUT@'],
      kwargs: cached_step + installed,
    ),
  }
endforeach

# The guests' programs and files, which guest-tests/ compiles.
guest_programs = []
guest_files = []
subdir('guest-system')
subdir('guest-tests')
subdir('launcher')

subdir('tests')
foreach folder : [
  'cpu-model', 'probe', 'hw-pmu', 'hw-pmu/intel', 'hw-pmu/arm', 'hw-coresight',
  'hw-share', 'trace-truth', 'launcher',
]
  subdir(folder / 'tests')
endforeach
subdir('bench')

# Meson has one compiler a build, and libFuzzer comes with Clang.
foreach name, fuzzer : fuzzers
  program = custom_target(
    input: fuzzer['sources'],
    output: 'fuzz-' + name,
    depends: fuzzer['depends'],
    command: [
      'sh', '-c', 'clang "$@" $(pkg-config --cflags --libs gio-unix-2.0 json-glib-1.0)', 'clang',
      '-O1', '-g', '-Wall', '-Wextra', '-Werror', '-D_GNU_SOURCE',
      '-I' + meson.project_source_root(),
      '-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all',
      '@INPUT@', '-o', '@OUTPUT@', fuzzer.get('flags', []),
    ],
    build_by_default: true,
  )
  foreach suite, limit : {'unit': '-runs=5000', 'slow': '-max_total_time=600'}
    test(
      f'fuzz-@name@-@suite@',
      find_program('env'),
      args: [
        program.full_path(), limit, '-seed=1', '-len_control=0',
        # Save an input that hangs, before Meson ends the run.
        '-timeout=120',
        fuzzer.get('args', []),
      ],
      env: test_env + fuzzer.get('env', {}),
      suite: suite,
      timeout: 900,
    )
  endforeach
endforeach

perfboard = executable(
  'perfboard',
  launcher_main,
  link_with: launcher_library,
  c_args: '-DVERSION="@0@"'.format(meson.project_version()),
  dependencies: launcher_dependencies,
  kwargs: installed,
)
host_perf = executable(
  'perfboard-perf',
  host_perf_sources,
  link_with: launcher_library,
  dependencies: launcher_dependencies,
  kwargs: installed,
)
image_unpacker = custom_target(
  input: find_program('fsck.erofs').full_path(),
  output: 'fsck.erofs',
  command: ['cp', '@INPUT@', '@OUTPUT@'],
  kwargs: installed,
)
truth = executable(
  'perfboard-truth',
  [truth_main_sources, truth_match_sources],
  dependencies: [models, opencsd, libipt],
  kwargs: installed,
)
foreach program : ['perfboard', 'perfboard-perf', 'perfboard-truth']
  install_symlink(program, install_dir: 'bin', pointing_to: '..' / home / program)
endforeach
install_man('docs/perfboard.1')
install_data(
  'launcher/cli/completion.bash',
  rename: 'perfboard',
  install_dir: get_option('datadir') / 'bash-completion/completions',
)

firmware = custom_target(
  output: [
    'bios-256k.bin',
    'kvmvapic.bin',
    'linuxboot_dma.bin',
    'multiboot_dma.bin',
    'pvh.bin',
    'qboot.rom',
  ],
  command: [steps / 'firmware', '@OUTPUT@'],
  kwargs: cached_step + installed,
)

foreach arch, boards : {'x86_64': ['icelake', 'sapphirerapids', 'alderlake'], 'aarch64': ['coresight', 'armv9']}
  tests = custom_target(
    input: guest[arch]['tests'],
    output: [f'tests-@arch@.img', f'tests-@arch@.ini'],
    command: [steps / 'tests', arch, '@OUTPUT@', '@INPUT@'],
    kwargs: installed,
  )
  init = custom_target(
    input: guest[arch]['init'],
    output: 'init-' + arch,
    command: [guest[arch]['cc'], '-static', '-s', '@INPUT@', '-o', '@OUTPUT@'],
    kwargs: installed,
  )
  parts = [perfboard, host_perf, truth, image_unpacker, upstream, qemu[arch], tests, init]
  parts += arch == 'x86_64' ? [firmware] : []
  foreach step, output : {
    'root': f'root-@arch@.img',
    'event-names': f'events-@arch@.txt',
  }
    parts += custom_target(
      output: output,
      command: [steps / step, arch, '@OUTPUT@'],
      kwargs: cached_step + installed,
    )
  endforeach

  # The launcher builds any other perf or kernel when it is asked for.
  parts += custom_target(
    output: f'perf-@arch@.img',
    command: [steps / 'perf', arch, 'patched', '@OUTPUT@'],
    kwargs: cached_step + installed,
  )
  kernel = custom_target(
    output: [f'kernel-@arch@-patched', f'kernel-@arch@-patched.vmlinux'],
    command: [steps / 'kernel', arch, 'patched', '@OUTPUT0@'],
    kwargs: cached_step + installed,
  )

  alias_target('guest-tests-' + arch, tests)
  alias_target('guest-' + arch, parts)
  foreach board : boards
    alias_target(board, parts, kernel)
  endforeach
endforeach
