# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Configure and build one of the cache's Linux trees for a guest.

# shellcheck source=scripts/lib/stage.sh
. "$(dirname "${BASH_SOURCE[0]}")/stage.sh"

# kconfig SOURCE FRAGMENT...: every option that no fragment sets is off. Sets
# $objects to the build folder, $image to the kernel in it, and $dropped to the
# wanted options that Kconfig did not take.
# shellcheck disable=SC2034
kconfig() {
    local source=$1
    shift
    # Kbuild uses relative paths from a folder just below the source, so ccache
    # serves every tree, and both sides of each patch.
    objects=$source/objects
    image=$objects/arch/$kernel_arch/boot/$kernel_image
    export KBUILD_BUILD_USER=perfboard KBUILD_BUILD_HOST=perfboard
    export KBUILD_BUILD_VERSION=1 KBUILD_BUILD_TIMESTAMP=1970-01-01
    make=(make -C "$source" -j "$jobs" O="$objects" ARCH="$kernel_arch"
        CROSS_COMPILE="$triplet-" CC="ccache $triplet-gcc"
        KCFLAGS="-fdebug-prefix-map=$objects=.")
    mkdir -p "$objects"
    # shellcheck disable=SC1003
    sed -s '$a\' "$@" | tr -d '\r' >"$objects/wanted.config"
    "${make[@]}" KCONFIG_ALLCONFIG="$objects/wanted.config" allnoconfig
    mapfile -t dropped < <(
        awk -F= '/^CONFIG_/ { wanted[$1] = $0 }
            END { for (o in wanted) if (wanted[o] !~ /=n$/) print wanted[o] }' \
            "$objects/wanted.config" | grep -vxFf "$objects/.config"
    )
}

# kbuild: compile what kconfig has configured.
kbuild() {
    "${make[@]}" "$kernel_image"
}
