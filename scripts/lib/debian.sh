# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Debian's archive through a private apt state, which needs no root and leaves
# the machine's own state alone. apt checks every file against the signed index.

# shellcheck source=scripts/lib/stage.sh
. "$(dirname "${BASH_SOURCE[0]}")/stage.sh"

# The release of Debian that the guest, the firmware and QEMU's Meson come from.
# shellcheck disable=SC2034
guest_suite=trixie

# The user's mirror, or else the host's own, or else the one that debootstrap uses.
debian_mirror() {
    local codename mirror=${PERFBOARD_MIRROR:-}
    if [[ -z $mirror ]]; then
        codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
        # shellcheck disable=SC2016
        mirror=$(apt-get -o APT::Default-Release= indextargets --format '$(REPO_URI)' \
            'Origin: Debian' "Codename: $codename" | sed -n 1p)
    fi
    [[ -n $mirror ]] || mirror=$(sed -n 's/^DEF_MIRROR="\(.*\)"$/\1/p' /usr/sbin/debootstrap)
    [[ -n $mirror ]] || die "no Debian mirror is known: set PERFBOARD_MIRROR to one's URL"
    echo "$mirror"
}

# Of the host's settings, only those for reaching a mirror carry over.
apt_settings() {
    echo 'Dir::Etc::Main "/dev/null"; Dir::Etc::Parts "/dev/null";'
    apt-config dump --no-empty Acquire::{http,https,ftp,ForceIPv4,Check-Valid-Until,Check-Date}
}

# use_apt TYPE ARCH SUITE...: point `archive` at fresh indexes of these suites.
use_apt() {
    local type=$1 apt_arch=$2 suite mirror
    local keyring=${PERFBOARD_KEYRING:-/usr/share/keyrings/debian-archive-keyring.gpg}
    shift 2
    apt_state=$cache/apt/$type-$apt_arch-$1
    mirror=$(debian_mirror)
    lock "apt-${apt_state##*/}"
    mkdir -p "$apt_state"/{lists,archives}/partial
    for suite; do
        echo "$type [signed-by=$keyring] $mirror $suite main"
    done >"$apt_state/sources.list"
    apt_settings >"$apt_state/apt.conf"
    apt_options=(
        -o "Dir::Etc::sourcelist=$apt_state/sources.list"
        -o Dir::Etc::sourceparts=- -o Dir::Etc::preferencesparts=/dev/null
        -o Dir::Etc::preferences=/dev/null -o Dir::State::status=/dev/null
        -o "Dir::State=$apt_state" -o "Dir::Cache=$apt_state"
        -o "APT::Architecture=$apt_arch" -o "APT::Architectures=$apt_arch"
        -o APT::Install-Recommends=false -o "APT::Sandbox::User=$(id -un)"
        -o Acquire::Languages=none -o Acquire::Retries=3 -o Debug::NoLocking=1
    )
    archive apt-get update --error-on=any
}

# archive apt-get|apt-cache ARG...
archive() {
    APT_CONFIG=$apt_state/apt.conf "$1" "${apt_options[@]}" -q "${@:2}"
}

# unpack_packages DIR PACKAGE...: unpack just these packages.
unpack_packages() {
    local dir=$1 deb
    shift
    mkdir -p "$dir/.debs"
    (cd "$dir/.debs" && archive apt-get download "$@")
    for deb in "$dir"/.debs/*.deb; do
        dpkg-deb --fsys-tarfile "$deb" |
            tar -x --no-same-owner --keep-directory-symlink -C "$dir"
    done
    rm -r "$dir/.debs"
}

# closure PACKAGE...: the names of these packages and of all that they need.
closure() {
    archive apt-get --simulate install -- "$@" | awk '$1 == "Inst" { print $2 }'
}

# unpack_root DIR PACKAGE...: a root tree with the packages and all they need.
# No maintainer script runs, so any architecture unpacks without an emulator.
unpack_root() {
    local dir=$1 name names
    shift
    for name in bin sbin lib lib64; do
        mkdir -p "$dir/usr/$name"
        ln -s "usr/$name" "$dir/$name"
    done
    names=$(closure "$@")
    mapfile -t names <<<"$names"
    unpack_packages "$dir" "${names[@]}"
}
