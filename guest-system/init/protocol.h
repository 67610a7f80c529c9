/*
 * What the launcher and the guest's init say to each other.
 *
 * The initramfs holds SETUP_FILE, with what shapes the boot. All that differs
 * from run to run is in REQUESTS_FILE. That lies in the initramfs too, or else
 * among the shares, so that one snapshot from before their mount serves every
 * run. After that both sides send frames over one virtio port. Host and guest
 * are both little-endian.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_SYSTEM_INIT_PROTOCOL_H
#define GUEST_SYSTEM_INIT_PROTOCOL_H

#include <stdint.h>

/* The day on which every guest boots, until FRAME_TIME: 2026-01-01. */
#define BOOT_EPOCH 1767225600

/* Pairs of NUL-terminated strings: one of the keys below, then its value. */
#define SETUP_FILE "setup"
#define SETUP_MODULE "module" /* load this file of the initramfs */
#define SETUP_ROOT "root"     /* take the root tree from this share */

/* Such pairs in FRAME_SETUP. The first four mount the next share at a path. */
#define SETUP_SHARE "share"
#define SETUP_SHARE_RO "share-ro"
#define SETUP_SHARE_COPY "share-copy" /* with its changes kept in memory */
#define SETUP_SHARE_FILE "share-file" /* a single file, if the kernel can */
#define SETUP_SEED "seed"             /* for the kernel's random numbers */
#define SETUP_NETWORK "network"       /* configure the interface of this name */
#define SETUP_HOST "host"      /* take this name; keep the root's /tmp, /run */
#define SETUP_PERF_LINK "perf" /* make this path our perf */

/* Frames that init takes before any from the port, starting with FRAME_SETUP.
 */
#define REQUESTS_FILE "requests"

/* Where the kernel's symbols and DWARF are, if they are at hand. */
#define GUEST_VMLINUX "/opt/perfboard/vmlinux"

/* A program to put in the place of our perf. */
#define OWN_PERF_FILE "own-perf"

/* The serial numbers of the three disks are /debian, /perf and /tests. */

/* The virtio-fs tag of all shares; the nth one's name there, and its 9p tag. */
#define SHARES_TAG "shares"
#define SHARE_TAG "share%u"

/* A line on the console that starts so is init's last, or else a note. */
#define INIT_PREFIX "perfboard-init: "
#define INIT_NOTE "note: "

#define CHUNK_SIZE 65536

typedef enum {
    /* To the guest */
    FRAME_SETUP,      /* pairs of strings; answered by FRAME_READY */
    FRAME_EXEC,       /* ExecRequest */
    FRAME_STDIN,      /* bytes, or none for end of file */
    FRAME_SIGNAL,     /* int32_t: a signal for the command's process group */
    FRAME_RESIZE,     /* struct winsize */
    FRAME_CLOSE,      /* int32_t: nobody reads this descriptor's output now */
    FRAME_LIST_TASKS, /* list the processes on the console */
    FRAME_TIME,  /* int64_t: nanoseconds since 1970, read after FRAME_READY */
    FRAME_FLUSH, /* kill every process, which saves its mapped pages; answer */
    FRAME_PING,  /* give up any held output, and answer */

    /* To the host */
    FRAME_READY,
    FRAME_STDOUT,
    FRAME_STDERR,
    FRAME_STDIN_TAKEN, /* the host may send another chunk */
    FRAME_KERNEL_LOG,  /* whole lines, since the last such frame */
    FRAME_EXIT,        /* ExitReport; all output and shared files precede it */
    FRAME_ANSWER,
} FrameType;

typedef struct FrameHeader {
    uint32_t type;
    uint32_t size;
} FrameHeader;

enum {
    EXEC_TERMINAL = 1 << 0,    /* run on a pseudo-terminal, not on pipes */
    EXEC_SCRATCH = 1 << 1,     /* make the folder empty, and discard it after */
    EXEC_HOLD_OUTPUT = 1 << 2, /* send nothing until the command has ended */
    EXEC_ONE_OUTPUT = 1 << 3,  /* standard error is standard output's pipe */
    EXEC_DROP_IN = 1 << 4,     /* it is `perfboard exec` that asks */
};

/* NUL-terminated strings follow: the folder, the arguments, the environment. */
typedef struct ExecRequest {
    uint32_t flags;
    uint32_t uid;
    uint32_t gid;
    uint32_t argc;
    uint32_t envc;
} ExecRequest;

enum {
    EXIT_SURVIVORS = 1 << 0,   /* SIGKILL has not ended every process */
    EXIT_MEMORY_FULL = 1 << 1, /* a file system in memory is */
};

typedef struct ExitReport {
    uint32_t status; /* as a shell gives it */
    uint32_t taint;  /* /proc/sys/kernel/tainted */
    uint32_t flags;
} ExitReport;

#endif
