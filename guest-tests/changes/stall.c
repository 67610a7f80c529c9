/*
 * A return probe runs a BPF program that spins on a word of a mapped array.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/changes/stall.h"

#include <linux/bpf.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "guest-tests/lib/event.h"
#include "guest-tests/lib/harness.h"

#define KPROBE_ON_RETURN 1

static int make_word(void)
{
    union bpf_attr map;

    memset(&map, 0, sizeof(map));
    map.map_type = BPF_MAP_TYPE_ARRAY;
    map.key_size = sizeof(uint32_t);
    map.value_size = sizeof(uint64_t);
    map.max_entries = 1;
    map.map_flags = BPF_F_MMAPABLE;
    return (int)MUST(syscall(SYS_bpf, BPF_MAP_CREATE, &map, sizeof(map)));
}

static int load_spinner(int word)
{
    /* Each is: code, destination, source, offset, immediate. */
    const struct bpf_insn program[] = {
        /* r1 = &word; if (*r1 != STALL_ARMED) goto out; */
        {BPF_LD | BPF_DW | BPF_IMM, 1, BPF_PSEUDO_MAP_VALUE, 0, word},
        {0},
        {BPF_LDX | BPF_DW | BPF_MEM, 2, 1, 0, 0},
        {BPF_JMP | BPF_JNE | BPF_K, 2, 0, 4, STALL_ARMED},
        /* *r1 = STALL_HOLDING; do may_goto out; while (*r1 is that); */
        {BPF_ST | BPF_DW | BPF_MEM, 1, 0, 0, STALL_HOLDING},
        {BPF_JMP | BPF_JCOND, 0, BPF_MAY_GOTO, 2, 0},
        {BPF_LDX | BPF_DW | BPF_MEM, 2, 1, 0, 0},
        {BPF_JMP | BPF_JEQ | BPF_K, 2, 0, -3, STALL_HOLDING},
        /* out: return 0; */
        {BPF_ALU64 | BPF_MOV | BPF_K, 0, 0, 0, 0},
        {BPF_JMP | BPF_EXIT, 0, 0, 0, 0},
    };
    union bpf_attr load;

    memset(&load, 0, sizeof(load));
    load.prog_type = BPF_PROG_TYPE_KPROBE;
    load.insns = (uintptr_t)program;
    load.insn_cnt = ARRAY_SIZE(program);
    load.license = (uintptr_t) "GPL";
    return (int)MUST(syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof(load)));
}

volatile uint64_t *stall_after(const char *function)
{
    struct perf_event_attr attr =
        event_attr(event_pmu_type("kprobe"), KPROBE_ON_RETURN);
    int word = make_word(), probe;

    attr.kprobe_func = (uintptr_t)function;
    attr.exclude_kernel = 0;
    probe = event_open(&attr, -1);
    MUST(ioctl(probe, PERF_EVENT_IOC_SET_BPF, load_spinner(word)));
    event_enable(probe);
    return (uint64_t *)MUST(mmap(NULL, sizeof(uint64_t), PROT_READ | PROT_WRITE,
                                 MAP_SHARED, word, 0));
}
