/*
 * What the tests of counting and of tracing both need.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/arm/support.h"

#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "guest-tests/lib/harness.h"

#define COMPAT_STATUS 42

void *fresh_pages(size_t count)
{
    void *pages = mmap(NULL, count * getpagesize(), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    CHECK(pages != MAP_FAILED, "mmap: %s", strerror(errno));
    return pages;
}

/* There is no 32-bit toolchain to build it with. */
static void write_compat_program(const char *path)
{
    struct Program {
        Elf32_Ehdr header;
        Elf32_Phdr segment;
        uint32_t code[6];
    } program = {
        .header.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32,
                           ELFDATA2LSB, EV_CURRENT},
        .header.e_type = ET_EXEC,
        .header.e_machine = EM_ARM,
        .header.e_version = EV_CURRENT,
        .header.e_entry = COMPAT_ADDRESS + offsetof(struct Program, code),
        .header.e_phoff = offsetof(struct Program, segment),
        .header.e_flags = EF_ARM_EABI_VER5,
        .header.e_phentsize = sizeof(Elf32_Phdr),
        .header.e_phnum = 1,
        .segment.p_type = PT_LOAD,
        .segment.p_vaddr = COMPAT_ADDRESS,
        .segment.p_filesz = sizeof(program),
        .segment.p_memsz = sizeof(program),
        .segment.p_flags = PF_R | PF_X,
        .code[0] = 0xe3a01601,                 /* mov r1, #0x100000 */
        .code[1] = 0xe2511001,                 /* subs r1, r1, #1 */
        .code[2] = 0x1afffffd,                 /* bne .-4 */
        .code[3] = 0xe3a00000 | COMPAT_STATUS, /* mov r0, #COMPAT_STATUS */
        .code[4] = 0xe3a07001,                 /* mov r7, #1 (exit) */
        .code[5] = 0xef000000,                 /* svc #0 */
    };
    int fd = (int)MUST(open(path, O_WRONLY | O_CREAT, 0755));

    CHECK_EQ(write(fd, &program, sizeof(program)), sizeof(program));
    MUST(close(fd));
}

void run_compat_program(void)
{
    int status;

    write_compat_program("compat");
    if (MUST(fork()) == 0) {
        execl("./compat", "compat", NULL);
        _exit(EXIT_FAILURE);
    }
    MUST(wait(&status));
    CHECK_EQ(status, W_EXITCODE(COMPAT_STATUS, 0));
}

uint64_t virtual_time(void)
{
    uint64_t time;

    asm volatile("isb; mrs %0, cntvct_el0" : "=r"(time));
    return time;
}
