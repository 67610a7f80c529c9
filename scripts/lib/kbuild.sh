# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Configure and build a Linux tree for a guest, outside that tree.

# shellcheck source=scripts/lib/stage.sh
. "$(dirname "${BASH_SOURCE[0]}")/stage.sh"

# kbuild SOURCE OBJECTS FRAGMENT...: every option that no fragment sets is off.
# Sets $dropped to the wanted options that Kconfig did not take.
kbuild() {
    local source=$1 objects=$2 make
    shift 2
    # Variants undo each other's patches, and ccache remembers both sides.
    export CCACHE_DIR=$cache/ccache CCACHE_DEPEND=1 CCACHE_MAXSIZE=3G
    export KBUILD_BUILD_USER=perfboard KBUILD_BUILD_HOST=perfboard
    export KBUILD_BUILD_VERSION=1 KBUILD_BUILD_TIMESTAMP=1970-01-01
    make=(make -C "$source" -j "$jobs" O="$objects" ARCH="$kernel_arch"
        CROSS_COMPILE="$triplet-" CC="ccache $triplet-gcc")
    mkdir -p "$objects"
    sed -s '$a\' "$@" | tr -d '\r' >"$objects/wanted.config"
    "${make[@]}" KCONFIG_ALLCONFIG="$objects/wanted.config" allnoconfig
    # shellcheck disable=SC2034
    mapfile -t dropped < <(
        awk -F= '/^CONFIG_/ { wanted[$1] = $0 }
            END { for (o in wanted) if (wanted[o] !~ /=n$/) print wanted[o] }' \
            "$objects/wanted.config" | grep -vxFf "$objects/.config"
    )
    "${make[@]}" "$kernel_image"
}
