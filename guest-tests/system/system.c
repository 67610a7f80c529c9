/*
 * What the guest promises to every program.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <linux/bpf.h>
#include <linux/btf.h>
#include <linux/io_uring.h>
#include <linux/magic.h>
#include <netinet/in.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "guest-tests/lib/harness.h"

#define ONE_BOARD_EACH "boards=icelake;coresight\n"

TEST(folders, ONE_BOARD_EACH)
{
    static const struct {
        const char *path;
        long type;
    } folders[] = {
        {"/tmp", TMPFS_MAGIC},
        {"/dev/shm", TMPFS_MAGIC},
        {"/sys/kernel/tracing", TRACEFS_MAGIC},
        {"/sys/kernel/debug", DEBUGFS_MAGIC},
        {"/sys/fs/cgroup", CGROUP2_SUPER_MAGIC},
        {"/sys/fs/bpf", BPF_FS_MAGIC},
    };

    for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
        struct statfs status;

        MUST(statfs(folders[i].path, &status));
        CHECK(status.f_type == folders[i].type, "%s has type %#lx",
              folders[i].path, (long)status.f_type);
    }
    MUST(mkdir("/usr/writable", 0755));
    MUST(rmdir("/usr/writable"));
}

TEST(loopback, ONE_BOARD_EACH)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
    };
    int server = MUST(socket(AF_INET, SOCK_STREAM, 0));
    int client = MUST(socket(AF_INET, SOCK_STREAM, 0));
    socklen_t size = sizeof(address);
    char byte = 0;

    MUST(bind(server, (struct sockaddr *)&address, size));
    MUST(listen(server, 1));
    MUST(getsockname(server, (struct sockaddr *)&address, &size));
    MUST(connect(client, (struct sockaddr *)&address, size));
    MUST(write(client, "x", 1));
    MUST(read(MUST(accept(server, NULL, NULL)), &byte, 1));
    CHECK_EQ(byte, 'x');
}

TEST(bpf, ONE_BOARD_EACH)
{
    const struct bpf_insn return_42[] = {
        {.code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_0, .imm = 42},
        {.code = BPF_JMP | BPF_EXIT},
    };
    union bpf_attr load, run;

    memset(&load, 0, sizeof(load));
    load.prog_type = BPF_PROG_TYPE_RAW_TRACEPOINT;
    load.insns = (uintptr_t)return_42;
    load.insn_cnt = ARRAY_SIZE(return_42);
    load.license = (uintptr_t) "GPL";
    memset(&run, 0, sizeof(run));
    run.test.prog_fd =
        MUST(syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof(load)));
    MUST(syscall(SYS_bpf, BPF_PROG_TEST_RUN, &run, sizeof(run)));
    CHECK_EQ(run.test.retval, 42);
}

TEST(io_uring, ONE_BOARD_EACH)
{
    struct io_uring_params parameters = {0};

    MUST(syscall(SYS_io_uring_setup, 4, &parameters));
    CHECK_EQ(parameters.sq_entries, 4);
}

/* The bytes that follow a type of BTF. */
static size_t btf_tail(const struct btf_type *type)
{
    static const struct {
        uint8_t fixed, each;
    } tails[NR_BTF_KINDS] = {
        [BTF_KIND_INT] = {4, 0},      [BTF_KIND_ARRAY] = {12, 0},
        [BTF_KIND_STRUCT] = {0, 12},  [BTF_KIND_UNION] = {0, 12},
        [BTF_KIND_ENUM] = {0, 8},     [BTF_KIND_FUNC_PROTO] = {0, 8},
        [BTF_KIND_VAR] = {4, 0},      [BTF_KIND_DATASEC] = {0, 12},
        [BTF_KIND_DECL_TAG] = {4, 0}, [BTF_KIND_ENUM64] = {0, 12},
    };
    unsigned kind = BTF_INFO_KIND(type->info);

    return tails[kind].fixed + tails[kind].each * BTF_INFO_VLEN(type->info);
}

static uint32_t btf_function(const char *name)
{
    static char file[16 << 20] __attribute__((aligned(8)));
    const struct btf_header *header = (void *)file;
    FILE *stream = fopen("/sys/kernel/btf/vmlinux", "r");
    const char *types, *names;
    uint32_t id = 1;

    CHECK(stream && fread(file, 1, sizeof(file), stream), "there is no BTF");
    types = file + header->hdr_len + header->type_off;
    names = file + header->hdr_len + header->str_off;
    for (const char *at = types; at < types + header->type_len; id++) {
        const struct btf_type *type = (const void *)at;

        if (BTF_INFO_KIND(type->info) == BTF_KIND_FUNC &&
            strcmp(names + type->name_off, name) == 0) {
            return id;
        }
        at += sizeof(*type) + btf_tail(type);
    }
    FAIL("BTF has no function %s", name);
}

static int bpf(int command, union bpf_attr *attr)
{
    return (int)MUST(syscall(SYS_bpf, command, attr, sizeof(*attr)));
}

TEST(fentry, ONE_BOARD_EACH "kernels=patched;stock\n")
{
    const struct bpf_insn return_0[] = {
        {.code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_0},
        {.code = BPF_JMP | BPF_EXIT},
    };
    static union bpf_attr load, attach, count, ask;
    struct bpf_prog_info info = {0};

    load.prog_type = BPF_PROG_TYPE_TRACING;
    load.expected_attach_type = BPF_TRACE_FENTRY;
    load.attach_btf_id = btf_function("do_faccessat");
    load.insns = (uintptr_t)return_0;
    load.insn_cnt = ARRAY_SIZE(return_0);
    load.license = (uintptr_t) "GPL";
    ask.info.bpf_fd = attach.raw_tracepoint.prog_fd = bpf(BPF_PROG_LOAD, &load);
    bpf(BPF_ENABLE_STATS, &count);
    bpf(BPF_RAW_TRACEPOINT_OPEN, &attach);
    for (int i = 0; i < 100; i++) {
        MUST(access("/", F_OK));
    }
    ask.info.info = (uintptr_t)&info;
    ask.info.info_len = sizeof(info);
    bpf(BPF_OBJ_GET_INFO_BY_FD, &ask);
    CHECK_EQ(info.run_cnt, 100);
}
