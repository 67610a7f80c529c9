# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# A copy in the cache of the user's Linux tree. Kbuild refuses a tree that was
# built in place, or whose path holds a space, and perf's build writes into its
# source. With a copy the user's tree is only ever read.

# shellcheck source=scripts/lib/stage.sh
. "$(dirname "${BASH_SOURCE[0]}")/stage.sh"

# use_own_tree DIR: set $own_tree, and $work, which is locked for this shell.
use_own_tree() {
    own_tree=$(realpath -- "$1" && echo .)
    own_tree=${own_tree%$'\n.'}
    work=$trees/own-$arch-$(key <<<"$own_tree")
    lock "${work##*/}"
}

# Copy into $work/src the files that git would not ignore, whether or not the
# tree is a repository. Checksums decide, since a checkout rewrites times.
copy_own_tree() {
    local list=$work/files
    mkdir -p "$work/src"
    git init --quiet --bare "$work/git"
    touch "$list"
    git --git-dir="$work/git" --work-tree="$own_tree" -C "$own_tree" \
        -c core.excludesFile=/dev/null ls-files -z --others --exclude-standard |
        sort -z >"$list.new"
    comm -z -23 "$list" "$list.new" | (cd "$work/src" && xargs -0 rm -f --)
    mv "$list.new" "$list"
    rsync --links --perms --checksum --from0 --files-from="$list" "$own_tree/" "$work/src"
}
