# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# The checks of scripts/lint that keep the design. They run in the top folder.

# The folders of ours whose headers each folder may include, besides its own.
# docs/architecture.md draws this. A file in a tests/ folder may include any.
layers='
cpu-model:
hw-common:
trace-truth:
guest-system:
probe: cpu-model
qemu-patches: probe
hw-share: hw-common
hw-pmu: cpu-model probe hw-common trace-truth
hw-coresight: cpu-model probe hw-common trace-truth
launcher: guest-system hw-common hw-coresight hw-pmu
guest-tests: trace-truth
bench: tests
tests:
'

# includes_point_one_way FILE...
includes_point_one_way() {
    awk -v layers="${layers//$'\n'/;}" '
        BEGIN {
            for (row = split(layers, rows, ";"); row > 0; row--) {
                split(rows[row], part, ":")
                allowed[part[1]] = " " part[1] part[2] " "
            }
        }
        FILENAME !~ /\.(c|h|inc|S|patch)$/ || FILENAME ~ /^guest-kernel\/|(^|\/)tests\// {
            nextfile
        }
        /^\+?#[ \t]*include[ \t]*["<]/ {
            split($0, part, /["<>]/)
            from = FILENAME; sub(/\/.*/, "", from)
            to = part[2]; sub(/\/.*/, "", to)
            if (part[2] ~ /(^|\/)\.\.?\// || to in allowed && !index(allowed[from], " " to " ")) {
                print FILENAME ":" FNR ": " from "/ may not include " part[2]
                bad = 1
            }
        }
        END { exit bad }' "$@"
}

hooks_are_small() {
    local added
    added=$(git apply --numstat qemu-patches/hooks/*.patch | awk '{ n += $1 } END { print n }')
    echo "the hooks add $added lines to QEMU, and must stay under 400"
    ((added < 400))
}

patches_are_in_the_manual() {
    diff <(printf '%s\n' qemu-patches/{hooks,mends}/*.patch | grep -oE '(hooks|mends)/[0-9]+') \
        <(grep -oP '^\| `\K(hooks|mends)/[0-9]+' docs/qemu.md)
}
