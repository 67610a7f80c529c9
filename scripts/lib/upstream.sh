# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# The pinned upstream sources, and patched working copies of them.

# shellcheck source=scripts/lib/debian.sh
. "$(dirname "${BASH_SOURCE[0]}")/debian.sh"

# download_source NAME SUITE SERIES VERSION SUM: a tarball, into this folder.
download_source() {
    local name=$1 suite=$2 series=$3 version=$4 sum=$5
    use_apt deb-src "$(dpkg --print-architecture)" "$suite" || return
    if archive apt-get source --download-only --tar-only "$name=$version"; then
        sha256sum --check <<<"$sum $(echo ./*.orig.tar.?z)"
        return
    fi
    # Debian drops point releases. The signed index vouches for the newest.
    version=$(archive apt-cache showsrc --only-source "$name" |
        awk -v s="$series." '$1 == "Version:" && index($2, s) == 1 { print $2 }' |
        sort -V | tail -n 1)
    rm -f ./*.tar.*
    [[ -n $version ]] && archive apt-get source --download-only --tar-only "$name=$version" &&
        echo "$version" >replacement
}

# tarball_variable NAME: the variable that can name the user's copy of a source.
tarball_variable() {
    local name=${1^^}
    echo "PERFBOARD_${name//-/_}_TARBALL"
}

# How the user can supply the source that $pin describes.
tarball_advice() {
    local name version sum compression
    read -r name _ _ version sum compression <<<"$pin"
    version=${version#*:}
    echo "set $(tarball_variable "$name") to a copy of Debian's" \
        "${name}_${version%-*}.orig.tar.${compression:-xz}," \
        "which is checked against the SHA-256 $sum"
}

# fetch_source DIR: unpack the source that $pin describes, from any $tarball.
fetch_source() {
    local name suite series version sum compression
    read -r name suite series version sum compression <<<"$pin"
    [[ -z $tarball ]] || cp -- "$tarball" "$1/named.orig.tar.${compression:-xz}"
    cd "$1" || exit
    if [[ -n $tarball ]]; then
        sha256sum --check <<<"$sum named.orig.tar.${compression:-xz}" ||
            die "$tarball is not the pinned $name: $(tarball_advice)"
    else
        download_source "$name" "$suite" "$series" "$version" "$sum" ||
            die "the mirror's $suite does not give $name $series: $(tarball_advice)"
    fi
    mkdir tree
    tar -xf ./*.orig.tar.?z --no-same-owner --strip-components=1 -C tree
    rm ./*.tar.*
}

fill_source() {
    stage "fetch ${pin%% *}" fetch_source "$1"
}

# use_source NAME: set $pristine to the unpacked source, which is never written
# to, and $source_key to its identity.
use_source() {
    local variable tarball
    variable=$(tarball_variable "$1")
    pin=$(grep "^$1 " "$top/scripts/sources.list")
    tarball=${!variable:-}
    # The user's tarball is not to be passed over for a cached replacement.
    product "source-$1" "$(key <<<"$pin${tarball:+ named}")" fill_source
    if [[ -f $product/replacement ]]; then
        say "the pinned $1 has left the archive, so this is $(<"$product/replacement");" \
            "for the pinned one, $(tarball_advice)"
    fi
    pristine=$product/tree
    # shellcheck disable=SC2034
    source_key=$(echo "$pin" | cat - "$product"/replacemen[t] | key)
}

# patched_tree DIR PATCH...: make DIR the pristine tree plus these patches. Only
# files whose contents change are touched, so that make rebuilds no more than it
# must. The others are hard links, which rsync replaces and never writes through.
patched_tree() {
    local tree=$1 staging=$1.staging touched=$1.touched patch
    shift
    if [[ ! -d $tree ]]; then
        rm -rf "$staging"
        mkdir -p "${tree%/*}"
        cp -al "$pristine" "$staging"
        mv "$staging" "$tree"
    fi
    sed -n 's|^--- a/\([^[:space:]]*\).*|\1|p' "$@" /dev/null >>"$touched"
    sort -uo "$touched" "$touched"
    rm -rf "$staging"
    mkdir "$staging"
    rsync --files-from="$touched" "$pristine" "$staging"
    for patch; do
        patch -p1 --force --silent --no-backup-if-mismatch -d "$staging" <"$patch" ||
            die "${patch#"$top"/} does not apply"
    done
    rsync --recursive --checksum "$staging/" "$tree"
}

# add_fixes PROJECT NAME: append the fixes of upstream's bugs in `linux` or `perf`
# to $patches. `stock` gets none, and `without-FIX` all but that one.
add_fixes() {
    local patch
    for patch in "$top/guest-kernel/fixes/$1"/*.patch; do
        if [[ $2 != stock && $patch != */????-"${2#without-}".patch ]]; then
            patches+=("$patch")
        fi
    done
}

# patch_bodies: all of $patches that can change a build, so not their messages.
patch_bodies() {
    sed -s '1,/^diff --git/d' "${patches[@]}" /dev/null
}
