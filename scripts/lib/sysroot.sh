# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# The guest's headers and libraries, and a compiler that sees only those.

# shellcheck source=scripts/lib/debian.sh
. "$(dirname "${BASH_SOURCE[0]}")/debian.sh"

# words FILE: the package names in a list, one a line.
words() {
    list "$1" | xargs -n 1
}

# Debian's cross compilers search their own folders before --sysroot.
compiler_wrapper() {
    cat <<EOF
#!/bin/sh
root=\${0%/*}
lib=\$root/usr/lib/$triplet
exec $triplet-$1 --sysroot="\$root" -nostdinc $2 \\
    -isystem $("$triplet-gcc" -print-file-name=include) \\
    -isystem "\$root/usr/include/$triplet" -isystem "\$root/usr/include" \\
    -B"\$lib" -L"\$lib" -Wl,-rpath-link,"\$lib" "\$@"
EOF
}

# shellcheck disable=SC2016
fetch_sysroot() {
    local packages
    mapfile -t packages < <(words "$top/guest-system/image/sysroot.list")
    use_apt deb "$debian_arch" "$guest_suite"
    unpack_root "$1" "${packages[@]}"
    ln -s libstdc++.so.6 "$1/usr/lib/$triplet/libstdc++.so"
    compiler_wrapper gcc "" >"$1/cc"
    compiler_wrapper g++ '-isystem "$root/usr/include/c++/14"'" \
        -isystem \"\$root/usr/include/$triplet/c++/14\"" >"$1/c++"
    chmod +x "$1/cc" "$1/c++"
}

fill_sysroot() {
    stage "sysroot for $arch" fetch_sysroot "$1"
}

# use_sysroot: set $sysroot, which holds the compilers `cc` and `c++`.
use_sysroot() {
    product "sysroot-$arch" "$({
        "$triplet-gcc" --version
        list "$top/guest-system/image/sysroot.list" "${BASH_SOURCE[0]}"
    } | key)" fill_sysroot
    # shellcheck disable=SC2034
    sysroot=$product
}

# pack_image DIR OUTPUT: a read-only file system, all of it root's.
pack_image() {
    chmod -R a+rX "$1"
    mkfs.erofs --quiet --all-root -x-1 "$2" "$1"
}
