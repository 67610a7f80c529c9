# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Configure and build one of the cache's QEMU trees.

# shellcheck source=scripts/lib/upstream.sh
. "$(dirname "${BASH_SOURCE[0]}")/upstream.sh"

# TCG is no security boundary, so its helpers are spared two costly defences.
qemu_flags=(
    "--target-list=x86_64-softmmu,aarch64-softmmu" --python=/usr/bin/python3
    --without-default-features --without-default-devices
    --with-devices-x86_64=perfboard --with-devices-aarch64=perfboard
    --enable-tcg --enable-fdt=system --enable-plugins --enable-virtfs --enable-attr
    --enable-slirp
    --disable-download --disable-docs --disable-install-blobs --disable-werror
    --disable-debug-info --disable-qom-cast-debug "--cc=ccache cc"
    --disable-stack-protector --extra-cflags=-fzero-call-used-regs=skip
)

# QEMU needs a newer Meson than Debian 12 has. It is unpacked, not installed.
fetch_meson() {
    use_apt deb "$(dpkg --print-architecture)" "$guest_suite"
    unpack_packages "$1" meson python3-pycotap
}

fill_meson() {
    stage "fetch Meson for QEMU" fetch_meson "$1"
}

# use_qemu_tree FLAG...: set $work, which is locked for this shell. QEMU's build
# files hold absolute paths, so the cache keeps one tree for each set of flags.
use_qemu_tree() {
    qemu_flags+=("$@")
    product meson "$guest_suite" fill_meson
    export PYTHONPATH=$product/usr/lib/python3/dist-packages
    use_source qemu
    work=$trees/qemu-$({ echo "$source_key ${qemu_flags[*]}" && cc --version; } | key)
    lock "${work##*/}"
}

# qemu_build TARGET...: from $work/src, which the caller has filled. With
# relative paths, ccache serves the files that the trees have in common.
qemu_build() {
    local target
    export CCACHE_BASEDIR=$work CCACHE_NOHASHDIR=1
    for target in x86_64 aarch64; do
        rsync --checksum "$top/qemu-patches/devices/$target.mak" \
            "$work/src/configs/devices/$target-softmmu/perfboard.mak"
    done
    if [[ ! -f $work/obj/configured ]]; then
        rm -rf "$work/obj"
        mkdir "$work/obj"
        (cd "$work/obj" && ../src/configure "${qemu_flags[@]}")
        touch "$work/obj/configured"
    fi
    ninja -C "$work/obj" -j "$jobs" "$@"
}
