# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Whether this host can build, and the way through a container if it cannot.

# shellcheck source=scripts/lib/stage.sh
. "$(dirname "${BASH_SOURCE[0]}")/stage.sh"

# A cold scripts/build fills this much of the cache's disk.
needed_gib=8

# Whether apt has all that we need: it does from Debian 12 and Ubuntu 24.04 on.
builds_natively() {
    [[ -z ${PERFBOARD_CONTAINER:-} ]] && command -v apt-get >/dev/null &&
        dpkg --compare-versions "$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)" ge 2.36
}

check_host() {
    local free_gib
    case $(uname -sm) in
    "Linux x86_64" | "Linux aarch64") ;;
    *) die "the host must be Linux on x86_64 or aarch64, and this is $(uname -sm)" ;;
    esac
    free_gib=$(($(stat -f -c '%a * %S' "$cache") >> 30))
    if [[ -z $(ls "$cache/products") ]] && ((free_gib < needed_gib)); then
        die "the first build needs $needed_gib GiB in $cache, which has $free_gib free;" \
            "set PERFBOARD_CACHE to a folder with more"
    fi
}

# Make the archive in a container, and link its programs into the build folder.
# The container only reads the checkout, and keeps its cache in a volume.
build_in_container() {
    local engine program unpacked=$build/archive inputs
    engine=${PERFBOARD_CONTAINER:-$(type -P podman docker | head -n 1 || true)}
    command -v "$engine" >/dev/null ||
        die "this host has no apt as new as Debian 12's, so the build needs a container:" \
            "install ${engine:-podman or docker}, or use an archive from scripts/package"
    inputs=$(cd "$top" && find . \( -name .git -o -path "./${build#"$top"/}" \) -prune -o \
        -type f -printf '%p %s %T@\n' | sort | key)
    [[ ! -f $unpacked/$inputs ]] || return 0
    rm -rf "$unpacked.new"
    mkdir -p "$unpacked.new"
    say "building in a container of Debian 13, with $engine"
    "$engine" run --rm --security-opt label=disable --volume "$top:/source:ro" \
        --volume perfboard-cache:/cache --env PERFBOARD_CACHE=/cache \
        --env PERFBOARD_BUILD=/cache/build --env PERFBOARD_MIRROR --env PERFBOARD_JOBS \
        debian:13 sh -c '/source/scripts/package /tmp/archive >&2 && cat /tmp/archive' |
        tar -xz --strip-components=1 -C "$unpacked.new" || die "the build in the container failed"
    touch "$unpacked.new/$inputs"
    rm -rf "$unpacked"
    mv "$unpacked.new" "$unpacked"
    for program in "$unpacked"/bin/*; do
        ln -sfr "$program" "$build/${program##*/}"
    done
}
