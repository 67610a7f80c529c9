# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# What every build step shares: the cache folder, keys, locks and progress.

set -euo pipefail
shopt -s nullglob inherit_errexit
export LC_ALL=C.UTF-8 PYTHONDONTWRITEBYTECODE=1

top=$(cd -P "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=$(realpath -m "${PERFBOARD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/perfboard}")
jobs=${PERFBOARD_JOBS:-$(nproc)}
build=$(realpath -m "${PERFBOARD_BUILD:-$top/build}")
trees=$cache/work
export top cache jobs build trees
export CCACHE_DIR=$cache/ccache CCACHE_DEPEND=1 CCACHE_MAXSIZE=3G

# The upstream builds must not pick up the caller's compiler settings.
unset CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS LIBRARY_PATH CPATH MAKEFLAGS
export PATH=/usr/bin:/bin:/usr/sbin:/sbin:$PATH

# Linux's tools/ would hand the name of the caller's folder to a shell, unquoted.
export -n PWD

say() {
    printf 'perfboard: %s\n' "$*" >&2
}

die() {
    say "$*"
    exit 1
}

case $cache in
*[[:space:]:]*)
    die "QEMU and Linux cannot be built in '$cache', which holds a space" \
        "or a colon: set PERFBOARD_CACHE to another folder"
    ;;
esac
mkdir -p "$cache"/{locks,logs,products,work}

# key: a short hash of standard input.
key() {
    sha256sum | cut -c1-12
}

# lock NAME: hold the lock until this shell exits. The last stage's ticker may
# hold it for a second more.
lock() {
    local fd
    exec {fd}>"$cache/locks/$1"
    flock -w 2 "$fd" || { say "$1: waiting for another build" && flock "$fd"; }
}

# stage NAME COMMAND...: run a long command into a log. Show a line of
# progress now and then, and the end of the log if the command fails.
stage() {
    local title=$1 log=$cache/logs/${1// /-}.log start=$SECONDS status ticker
    local TIMEFORMAT='%0R s, CPU %0U s user and %0S s system'
    shift
    say "$title"
    : >"$log"
    while sleep 1 && kill -0 $$ 2>/dev/null; do
        if (((SECONDS - start) % 20 == 0)); then
            say "$title: $((SECONDS - start)) s, $(wc -l <"$log") steps:" \
                "$(tail -n 1 "$log" | tr -s ' ' | cut -c1-50)"
        fi
    done >/dev/null &
    ticker=$!
    set +e
    { time (set -e && "$@"); } >>"$log" 2>&1 </dev/null
    status=$?
    set -e
    kill "$ticker"
    if ((status != 0)); then
        tail -n 40 "$log" >&2
        die "$title failed; the whole log is $log"
    fi
    say "$title: done in $(tail -n 1 "$log")"
}

# product NAME KEY FUNCTION: set $product to the cached folder for KEY. If
# there is none, FUNCTION fills the folder given as its argument. A folder gets
# its final name only when whole, so an interrupted build is never taken for one.
product() {
    local folder=$cache/products/$1/$2
    if [[ ! -d $folder ]]; then
        (
            lock "$1"
            [[ -d $folder ]] && exit
            rm -rf "$folder.partial"
            mkdir -p "$folder.partial"
            "$3" "$folder.partial"
            mv "$folder.partial" "$folder"
            # Keep the four that were used last.
            find "${folder%/*}" -mindepth 1 -maxdepth 1 -printf '%T@ %p\n' |
                sort -rn | tail -n +5 | cut -d' ' -f2 | xargs -r rm -rf
        )
    fi
    touch -c "$folder" 2>/dev/null || true
    # shellcheck disable=SC2034
    product=$folder
}

# deliver FILE [OUTPUT]: copy out of the cache, unless that was done already,
# without disturbing a running guest. With no OUTPUT, print where FILE is.
deliver() {
    if [[ -z ${2:-} ]]; then
        echo "$1"
    elif [[ ! -f $2 || $1 -nt $2 || $1 -ot $2 ]]; then
        cp --reflink=auto --preserve=timestamps "$1" "$2.new"
        mv "$2.new" "$2"
    fi
}

# use_arch ARCH: set the names that each tool has for a guest architecture.
# shellcheck disable=SC2034
use_arch() {
    arch=$1
    triplet=$arch-linux-gnu
    case $arch in
    x86_64) debian_arch=amd64 kernel_arch=x86 kernel_image=bzImage ;;
    aarch64) debian_arch=arm64 kernel_arch=arm64 kernel_image=Image ;;
    *) die "no such architecture: $arch" ;;
    esac
}

# list FILE...: the lines of the files, without comments and blank lines.
list() {
    sed -E '/^[[:space:]]*(#|$)/d' "$@"
}
