#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Usage: arm-trace-all.sh MODE COMMAND...
#
# Trace every CPU, kernel included, into the first ETR while COMMAND runs. MODE
# is for each ETM's `mode` file. The trace goes to trace.bin, and each ETM's
# TRCCONFIGR, TRCTRACEIDR, TRCIDR0-2 and TRCDEVARCH to a line of the output.

set -eu
devices=/sys/bus/coresight/devices
started=0x8000000 # the start/stop logic's first state

echo 0x2000000 >"$devices/tmc_etr0/buffer_size"
echo 1 >"$devices/tmc_etr0/enable_sink"
for etm in "$devices"/et[me]*; do
    printf '%#x\n' $(($1 | started)) >"$etm/mode"
    echo 1 >"$etm/enable_source"
    paste -d ' ' "$etm"/mgmt/{trcconfig,trctraceid} "$etm"/trcidr/trcidr{0,1,2} "$etm/mgmt/trcdevarch"
done
"${@:2}"
for etm in "$devices"/et[me]*; do
    echo 0 >"$etm/enable_source"
done
echo 0 >"$devices/tmc_etr0/enable_sink"
dd if=/dev/tmc_etr0 of=trace.bin bs=1M status=none
