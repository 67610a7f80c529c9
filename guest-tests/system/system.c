/*
 * What the guest promises to every program.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <linux/bpf.h>
#include <linux/magic.h>
#include <netinet/in.h>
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
