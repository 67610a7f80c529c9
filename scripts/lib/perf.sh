# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Build tools/perf for a guest, and pack it as a layer of the guest's root.

# shellcheck source=scripts/lib/sysroot.sh
. "$(dirname "${BASH_SOURCE[0]}")/sysroot.sh"

# build_perf SOURCE OBJECTS IMAGE [with-module], after use_sysroot
build_perf() {
    local source=$1 objects=$2 prefix=/opt/perfboard/perf features
    local layer=$2/layer debian=/opt/perfboard/debian loader module=()
    case $arch in
    x86_64) features=(BUILD_BPF_SKEL=1 "JEVENTS_MODEL=icelake,sapphirerapids,alderlake") ;;
    aarch64) features=(BUILD_BPF_SKEL=0) ;;
    esac
    # The Debian image is mounted at $debian under any root, so perf takes its
    # libraries from there and runs on the user's own root tree too.
    loader=$(cd "$sysroot" && echo "usr/lib/$triplet"/ld-linux-*)
    [[ -z ${4:-} ]] || module=("$objects/python/perf.so" PYTHON_EXTENSION_SUFFIX=.so
        PYTHON_WORD="$top/scripts/steps/perf-module")
    mkdir -p "$objects"
    # perf's makefile does not notice a new list of models.
    cmp -s - "$objects/features" <<<"${features[*]}" || rm -f "$objects/pmu-events/pmu-events.c"
    echo "${features[*]}" >"$objects/features"
    # Unless it is told DEBUG=0, perf builds its libraries without optimization.
    PKG_CONFIG_SYSROOT_DIR=$sysroot \
        PKG_CONFIG_LIBDIR=$sysroot/usr/lib/$triplet/pkgconfig:$sysroot/usr/share/pkgconfig \
        make -C "$source/tools/perf" -f Makefile.perf -j "$jobs" O="$objects" \
        ARCH="$kernel_arch" CROSS_COMPILE="$triplet-" PKG_CONFIG=pkg-config \
        CC="$sysroot/cc" CXX="$sysroot/c++" prefix=$prefix WERROR=0 DEBUG=0 \
        PYTHON=/usr/bin/python3 PYTHON_CONFIG="$sysroot/usr/bin/$triplet-python3-config" \
        EXTRA_CFLAGS="-fdebug-prefix-map=$source=$prefix/src" \
        LDFLAGS="-Wl,--disable-new-dtags,-rpath,$debian/usr/lib/$triplet,-I,$debian/$loader" \
        HOST_LDFLAGS= CORESIGHT=1 NO_LIBLLVM=1 NO_RUST=1 NO_JVMTI=1 NO_SHELLCHECK=1 NO_LIBPFM4=1 \
        NO_BABELTRACE2=1 NO_LIBDEBUGINFOD=1 NO_SDT=1 "${features[@]}" "$objects/perf" \
        "${module[@]}"

    rm -rf "$layer"
    install -D "$objects/perf" "$layer$prefix/bin/perf"
    install -D "$source/tools/perf/perf-archive.sh" "$layer$prefix/libexec/perf-core/perf-archive"
    install "$source/tools/perf/perf-iostat.sh" "$layer$prefix/libexec/perf-core/perf-iostat"
    mkdir -p "$layer$prefix"/{libexec/perf-core/{tests,scripts},src/tools/perf/tests}
    cp -r "$source/tools/perf/tests/shell" "$layer$prefix/libexec/perf-core/tests"
    cp -r "$source/tools/perf/scripts/python" "$layer$prefix/libexec/perf-core/scripts"
    cp -r "$source/tools/perf/tests/workloads" "$layer$prefix/src/tools/perf/tests"
    install -D -m 644 "$source/tools/perf/Documentation/tips.txt" \
        "$layer$prefix/share/doc/perf-tip/tips.txt"
    [[ -z ${4:-} ]] || install -D "$objects/python/perf.so" \
        "$layer/usr/lib/python3/dist-packages/perf.cpython-313-$triplet.so"
    pack_image "$layer" "$3.new"
    mv "$3.new" "$3"
}
